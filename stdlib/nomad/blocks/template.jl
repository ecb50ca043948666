let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"

let Permissions = rules.matching("permissions in octal, such as \"0644\"", '^0*[0-7]{0,4}$')

let ChangeScript = {
  ## The program to run inside the task.
  command: String?
  ## Its arguments.
  args: List(String)
  ## How long it may take.
  timeout: Duration ?= "5s"
  ## Whether the task is killed if the program fails.
  fail_on_error: Bool ?= false
  ## Whether it also runs when the file is first rendered. Needs Nomad 2.0.
  run_on_first_render: Bool?
}

let Wait = {
  ## How long the inputs must be quiet before the file is rendered again.
  min: Duration?
  ## The longest to wait for that.
  max: Duration?
}

{
  ## Where to write the file, within the task's folder. The template's key by default.
  destination: types.NonEmpty? & api.key("DestPath")
  ## The template itself, in Go's template language.
  data: String? & api.key("EmbeddedTmpl")
  ## The path of a template on the node, instead of `data`.
  source: String? & api.key("SourcePath")
  ## Whether the file's `NAME=value` lines become the task's environment variables.
  env: Bool & api.key("Envvars") ?= false
  ## What happens to the task when the file changes.
  change_mode: "restart" | "signal" | "script" | "noop" ?= "restart"
  ## The signal to send in `signal` mode.
  change_signal: String? ?= if change_mode == "signal" then "SIGHUP" else null
  ## What to run in `script` mode.
  change_script: ChangeScript?
  ## The longest random pause before acting on a change, so that copies do not all act at once.
  splay: types.Delay ?= "5s"
  ## Whether to render the file once, and not watch for changes.
  once: Bool ?= false
  ## How long to let changes settle.
  wait: Wait?
  ## The file's permissions.
  perms: Permissions ?= "0644"
  ## The number of the user who owns the file.
  uid: Int?
  ## The number of the group that owns the file.
  gid: Int?
  ## What opens an action in the template.
  left_delimiter: String & api.key("LeftDelim") ?= "{{"
  ## What closes an action in the template.
  right_delimiter: String & api.key("RightDelim") ?= "}}"
  ## Whether reading a key that a map lacks fails the task.
  error_on_missing_key: Bool & api.key("ErrMissingKey") ?= false
  ## Deprecated: it has no effect.
  vault_grace: Duration?
}
