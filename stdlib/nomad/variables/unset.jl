# What to say of a name that a task does not have.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let variables = import "../variables.jl"

## A `${…}` in a driver's `config`, or a template's `mustEnv`, reads a variable that neither the job
## nor the node sets. Nomad's server takes the job, and the node fails the task before it starts.
##   both in a task: env.MODE = "live"
##   wrong: config.args = ["${MOED}"]
##   right: config.args = ["${MODE}"]
unknown_runtime_variable = rule("unknown-runtime-variable", "late")

## A `${…}` in a driver's `config`, or a template's `mustEnv`, reads a variable that nothing in the
## job sets. The task starts only if the node's own environment has it, which is unlikely.
##   both: job.shop.group.web.task.app = { driver = "exec", config.command = "/bin/${name}" }
##   right: job.shop.group.web.task.app.env.name = "shop"
unlikely_runtime_variable = rule("unlikely-runtime-variable", "warn")

## A `${…}` outside `config`, or a template's `env`, reads a variable that is not set there. Nothing
## fails: the node leaves the `${…}` as it is written, and `env` gives an empty string.
##   wrong in a task: env.NODE = "${node.id}"
##   right: env.NODE = "${node.unique.id}"
unset_runtime_variable = rule("unset-runtime-variable", "warn")

## Whether the name is of a kind that only Nomad sets. `NOMAD_ADDR` and its like are settings of
## Nomad's own command, which a node may have.
is_nomads = fn(name) =>
  name =~ '^(NOMAD_|(node|attr|meta|secret|env)\.)'
  && name !~ '^NOMAD_(ADDR|CA[A-Z]+|CLIENT_[A-Z]+|SKIP_VERIFY|TLS_SERVER_NAME|HTTP_AUTH)$'

## Whether a node's own environment is unlikely to have it. By custom, those names are in capitals.
is_unlikely_on_a_node = fn(name) =>
  is_nomads(name) || name != strings.upper(name) && !strings.ends_with(name, "_proxy")

## Whether the name cannot come from a node's environment either, as it is Nomad's to set or leave out.
is_certain = fn(name, found) => found != null || name =~ '^(node|secret)\.|\$\{'

## Whether a template with `env = true` sets the name.
is_from_file = fn(name, within) => lists.any(within.from_files, fn(set) => name in (set ?? []))

## Whether the name is a key of `meta`, and so lacks only its prefix.
is_meta_key = fn(name, within) => lists.any(within.meta, fn(m) => m.key == name)

let node_advice = fn(name, within) => (
  let properties = [for known in keys(within.fixed) => if strings.starts_with(known, "node.") => known],
  let unique = strings.replace(name, "node.", "node.unique."),
  if unique in properties then "did you mean `\(unique)`?"
  else if name =~ '^node\.(attr|meta)\.' then "did you mean `\(strings.trim_prefix(name, "node."))`?"
  else "choose from \(strings.join(properties, ", "))"
)

## What the job suggests was meant, or null.
advice = fn(name, found, within) => (
  let near = strings.nearest(name, lists.difference(variables.names(within), [name])),
  if is_from_file(name, within) then
    "a template with `env = true` sets it, but only `config`, services and the running task see that"
  else if found != null then found.lacks
  else if name in within.env then "`env` sets it, but the node fills in `meta` first"
  else if strings.starts_with(name, "node.") then node_advice(name, within)
  else if strings.starts_with(name, "env.") then "did you mean `\(strings.trim_prefix(name, "env."))`?"
  else if is_meta_key(name, within) then "did you mean `NOMAD_META_\(name)`?"
  else if near != null then "did you mean `\(near)`?"
  else if strings.starts_with(name, "NOMAD_UPSTREAM_") then "the group has no such upstream"
  else null
)

## The words for a name that `variables.find` did not find: "`NAME`, which …".
described = fn(name, found, within) =>
  if found?.is_port == true then "`\(name)`, but the group has no port that gives this name"
  else if strings.starts_with(name, "node.") then "`\(name)`, which nodes do not have"
  else if name in within.env || is_from_file(name, within) then "`\(name)`, which is not set yet"
  else if name in within.fixed then "`\(name)`, which is not set here"
  else "`\(name)`, which nothing in the job sets"
