let numbers = import "../../std/numbers.jl"
let api = import "../api.jl"
let paths = import "../paths.jl"
let rules = import "../rules.jl"
let signals = import "../signals.jl"
let types = import "../types.jl"

## A template has both `data` and `source`. Nomad's server takes the job, and the node refuses to
## render the template.
##   wrong in a task: template."local/a" = { data = "a", source = "local/a.tpl" }
##   right: template."local/a" = { data = "a" }
let template_with_two_sources = rule("template-with-two-sources", "late")

## A template's `perms` has the setuid, setgid or sticky bit. Nomad's server takes the job, and the
## node cannot render the file.
##   wrong in a task: template."local/run" = { data = "true", perms = "4755" }
##   right: template."local/run" = { data = "true", perms = "755" }
let special_permission_bits = rule("special-permission-bits", "late")

## Nomad no longer reads a template's `vault_grace`, so the field has no effect.
##   wrong in a task: template."local/a" = { data = "a", vault_grace = "15s" }
##   right: template."local/a" = { data = "a" }
let ignored_vault_grace = rule("ignored-vault-grace", "warn")

let is_octal_mode = fn(text) =>
  builtin.has_only(text, "01234567")
  && (len(text) <= 4 || builtin.has_only(builtin.substring(text, 0, -4), "0"))

let Permissions = String & satisfies("permissions in octal, such as \"0644\"", is_octal_mode)

# 01000 in octal, the lowest bit that is not a permission.
let sticky_bit = 512

let ChangeScript = {
  ## The program to run inside the task.
  command: String?
  ## The program's arguments.
  args: List(String)
  ## How long the program may take.
  timeout: Duration & api.keeps_zero ?= "5s"
  ## Whether the task is killed if the program fails.
  fail_on_error: Bool ?= false
  ## Whether it also runs when the file is first rendered.
  run_on_first_render: Bool? & api.since("2.0.5")
}

let Wait = {
  ## How long the inputs must be quiet before the file is rendered again.
  min: Duration? & api.keeps_zero
  ## The longest to wait for the inputs to be quiet.
  max: Duration? & api.keeps_zero

  assert min == null || max == null || min <= max
  else rules.invalid_template("must be at most `max`, which is \"\(max)\", but it is \"\(min)\"")
  at min
}

{
  ## Where to write the file, within the task's folder. The template's key by default.
  destination: types.NonEmpty? & api.key("DestPath") & api.required_in_json
  ## The template itself, in Go's template language. A template needs this or `source`.
  data: String? & api.key("EmbeddedTmpl")
  ## The path of a template on the node, instead of `data`.
  source: String? & api.key("SourcePath")
  ## Whether the file's `NAME=value` lines become the task's environment variables.
  env: Bool & api.key("Envvars") ?= false
  ## What happens to the task when the file changes.
  change_mode: ("restart" | "signal" | "script" | "noop") & api.keeps_zero ?= "restart"
  ## The signal to send in `signal` mode.
  change_signal: String? & api.keeps_zero ?= if change_mode == "signal" then "SIGHUP" else null
  ## What to run in `script` mode.
  change_script: ChangeScript?
  ## The longest random pause before acting on a change, so that copies do not all act at once.
  splay: types.Delay & api.keeps_zero ?= "5s"
  ## Whether to render the file once, and not watch for changes.
  once: Bool & api.since("1.10.2") ?= false
  ## How long to let changes settle.
  wait: Wait?
  ## The file's permissions.
  perms: Permissions & api.keeps_zero ?= "0644"
  ## The number of the user who owns the file.
  uid: Int? & api.keeps_zero
  ## The number of the group that owns the file.
  gid: Int? & api.keeps_zero
  ## What opens an action in the template.
  left_delimiter: String & api.key("LeftDelim") & api.keeps_zero ?= "{{"
  ## What closes an action in the template.
  right_delimiter: String & api.key("RightDelim") & api.keeps_zero ?= "}}"
  ## Whether reading a key that a map lacks fails the task.
  error_on_missing_key: Bool & api.key("ErrMissingKey") ?= false
  ## Deprecated: it has no effect.
  vault_grace: Duration?

  assert rules.is_set(data) || rules.is_set(source) else rules.invalid_template(
    "must have something to render",
    help = "put the text in `data`, or the path of a file in `source`"
  )
  assert !rules.is_set(data) || !rules.is_set(source)
  else template_with_two_sources("must be left out where `data` is set") at source

  assert !paths.escapes(destination, 1) else paths.escaping(destination) at destination

  if change_mode == "signal" {
    assert rules.is_set(change_signal) else signals.required at change_signal
    assert !env else rules.invalid_template(
      "must not be \"signal\" where `env` is true, as a process keeps its environment",
      help = "use \"restart\" or \"noop\""
    ) at change_mode
  } else if change_mode == "script" {
    assert change_script != null else rules.invalid_template(
      "can be \"script\" only with a `change_script`",
      help = "add one, with the `command` to run"
    ) at change_mode
    assert change_script == null || rules.is_set(change_script.command)
    else rules.invalid_template("is required, to say what to run") at change_script.command
  }

  # The node reads the signal in every mode.
  assert signals.can_notify(change_signal) else signals.unknown(change_signal) at change_signal

  assert (numbers.parse_int(perms, 8) ?? 0) < sticky_bit else special_permission_bits(
    "must be at most \"0777\" for the node to render the file, but it is \"\(perms)\"",
    help = "leave out the setuid, setgid and sticky bits"
  ) at perms

  if vault_grace != null && (vault_grace > "0s" || vault_grace < "0s") {
    warn ignored_vault_grace("has no effect", help = "remove it", edits = rules.removal)
    at vault_grace
  }
}
