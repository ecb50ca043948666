# A job's rules for `${…}` in a driver's `config`. The node reads each string there as an HCL
# template, and fails the task if it cannot.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let services = import "../services.jl"
let variables = import "../variables.jl"
let unset_names = import "../variables/unset.jl"

## A `${…}` in a driver's `config` cannot be parsed. Nomad's server takes the job, and the node
## fails the task before it starts.
##   wrong in a task: config.args = ["sh", "-c", "serve ${PORT:-80}"]
##   right: config.args = ["sh", "-c", "serve $${PORT:-80}"]
let interpolation_syntax = rule("interpolation-syntax", "late")

## A `${…}` in a driver's `config` calls a function that nodes do not have. Nomad's server takes the
## job, and the node fails the task before it starts.
##   wrong in a task: config.args = ["${title(NOMAD_TASK_NAME)}"]
##   right: config.args = ["${upper(NOMAD_TASK_NAME)}"]
let unknown_runtime_function = rule("unknown-runtime-function", "late")

let functions = [
  "abs", "coalesce", "concat", "hasindex", "int", "jsondecode", "jsonencode", "length", "lower"
  "max", "min", "reverse", "strlen", "substr", "upper"
]

let placed = fn(mention, message, help) =>
  { message = message, help = help, below = mention.below, bytes = mention.bytes }

let unknown_function = fn(call) => placed(
  call,
  "calls `\(call.name)`, which the node does not have",
  "it has only \(strings.join(functions, ", "))"
)

# Here alone, `env.NAME` is another way to write `NAME`, and `node.attr.…` and `node.meta.…` of
# writing `attr.…` and `meta.…`.
let plain_name = fn(path) =>
  if builtin.starts_with(path, "env.") then strings.trim_prefix(path, "env.")
  else if builtin.starts_with(path, "node.attr") || builtin.starts_with(path, "node.meta") then
    strings.trim_prefix(path, "node.")
  else path

# Names with dots make up objects, which an expression may read whole.
let is_object = fn(name, within) =>
  name in ["attr", "meta", "env"]
  || name == "secret" && len(within.secrets) > 0
  || lists.any(variables.names(within), fn(known) => builtin.starts_with(known, "\(name)."))

let missing = fn(mention, name, found, within) => placed(
  mention,
  "reads \(unset_names.described(name, found, within))",
  unset_names.advice(name, found, within)
  ?? "set it in `env`; if it is meant for a shell, leave out the braces"
)

{
  let job = self

  for g in job.group {
    for t in services.tasks_and_proxies(g) {
      let scanned = builtin.interpolations(t.config)
      let within = variables.scope(job, g, t)

      for flaw in scanned.flaws {
        fail interpolation_syntax(flaw) at t.config
      }
      for call in scanned.calls {
        assert call.name in functions
        else unknown_runtime_function(unknown_function(call)) at t.config
      }
      # A proxy has no `template`, and gets variables that only Nomad knows.
      for v in if "template" in t then scanned.variables else [] {
        let name = plain_name(v.path)
        let found = variables.find(name, within, "start")

        # `var` and `local` have an error of their own.
        if variables.is_unset(found) && !(v.name in ["var", "local"]) && !is_object(name, within) {
          let message = missing(v, name, found, within)
          if unset_names.is_certain(name, found) || !variables.may_inherit(within, "start") {
            fail unset_names.unknown_runtime_variable(message) at t.config
          } else if unset_names.is_unlikely_on_a_node(name) {
            warn unset_names.unlikely_runtime_variable(message) at t.config
          }
        }
      }
    }
  }
}
