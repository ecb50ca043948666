let rules = import "../rules.jl"
let versions = import "../versions.jl"

# An older Nomad takes the block with no hook, and drops it.
let may_lack_hook = versions.before("1.10.4")

{
  ## When the task starts: before the main tasks, once they are running, or after they end.
  hook: "prestart" | "poststart" | "poststop" | ""
  ## Whether the task runs for as long as the main tasks do, instead of once.
  sidecar: Bool ?= false

  if may_lack_hook { hook ?= "" }
  assert hook != "" else rules.invalid_task(
    "must say when the task starts",
    help = "write \"prestart\", \"poststart\" or \"poststop\""
  ) with { level = if may_lack_hook then "late" else "error" } at hook
}
