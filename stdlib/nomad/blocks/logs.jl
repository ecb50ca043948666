let api = import "../api.jl"

## Nomad ignores `logs.enabled`, so it cannot turn logs off. `disabled = true` does.
##   wrong in a task: logs.enabled = false
##   right: logs.disabled = true
let ignored_logs_enabled = rule("ignored-logs-enabled", "warn")

{
  ## How many files are kept, for each of standard output and standard error.
  max_files: Int & >= 1 & api.keeps_zero ?= 10
  ## The size at which a new file is begun, in MB.
  max_file_size: Int & >= 1 & api.key("MaxFileSizeMB") & api.keeps_zero & api.megabytes ?= 10
  ## Whether to keep no output at all.
  disabled: Bool & api.restarts ?= false
  ## Nomad now ignores this: use `disabled`.
  enabled: Bool? & api.discarded

  if enabled != null {
    warn ignored_logs_enabled(
      "is ignored",
      help = if enabled then "remove it" else "write `disabled = true` instead",
      edits = [{ remove = [] }, if !enabled => { set = ["disabled"], to = true }],
      safe = enabled
    ) at enabled
  }
}
