# What is wrong with a template's calls of `env`, `mustEnv` and `envOrDefault`.

let patterns = import "../../std/patterns.jl"
let variables = import "../variables.jl"
let unset_names = import "unset.jl"

let outcomes = {
  env = ", so it gets nothing"
  envOrDefault = ", so it gets the default"
  mustEnv = ""
}

let words = fn(lookup, found, within) => {
  let name = lookup.argument
  let braced = patterns.captures(name, '^\$\{([^${}]+)\}$')
  message = "reads \(unset_names.described(name, found, within))\(outcomes[lookup.name])"
  help =
    if braced != null then "write `\(braced[1])`, with no `${…}` around it"
    else unset_names.advice(name, found, within)
  bytes = lookup.bytes
}

let judged = fn(lookup, found, within) => (
  let name = lookup.argument,
  let message = words(lookup, found, within),
  let is_slip = builtin.contains(name, "${") || unset_names.is_from_file(name, within),
  let may_be_inherited = found == null
    && variables.may_inherit(within, "template")
    && !unset_names.is_unlikely_on_a_node(name),
  # `mustEnv` falls back on the agent's own environment, whatever the driver, and that may hold tokens.
  let is_fatal = lookup.name == "mustEnv" && lookup.is_reached && unset_names.is_certain(name, found),
  if is_fatal && name !~ '_TOKEN$' then [unset_names.unknown_runtime_variable(message)]
  else if !is_slip && (may_be_inherited || lookup.name == "envOrDefault") then []
  else if lookup.name == "mustEnv" then [unset_names.unlikely_runtime_variable(message)]
  else [unset_names.unset_runtime_variable(message)]
)

let of_lookup = fn(lookup, within) => (
  let found = variables.find(lookup.argument, within, "template"),
  if variables.is_unset(found) then judged(lookup, found, within) else []
)

## The rules' messages for a template's `lookups`, within its task's scope.
findings = fn(lookups, within) =>
  [for it in lookups => if it.name in outcomes => for finding in of_lookup(it, within) => finding]
