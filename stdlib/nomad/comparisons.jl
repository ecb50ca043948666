# What constraints, affinities and spreads share: attributes, and what operators ask of values.

let lists = import "../std/lists.jl"
let strings = import "../std/strings.jl"

## A constraint or affinity has an attribute or value that its operator cannot use, or an operator
## that is not allowed where it stands. Nomad refuses the job.
##   wrong in a job: constraints = [{ attribute = "${meta.rack}", operator = "regexp", value = "(a" }]
##   right: constraints = [{ attribute = "${meta.rack}", operator = "regexp", value = "(a)" }]
invalid_constraint = rule("invalid-constraint", "error")

## An attribute is not a property that the scheduler can look up, often because it lacks its `${…}`.
## It is then the same on every node, and tells none apart.
##   wrong in a job: constraints = [{ attribute = "meta.rack", operator = "!=", value = "a" }]
##   right: constraints = [{ attribute = "${meta.rack}", operator = "!=", value = "a" }]
unknown_node_property = rule("unknown-node-property", "warn")

## A regular expression may not be valid in Go's syntax, which Nomad uses. jobc cannot tell for
## certain whether the server takes it.
##   wrong in a job: constraints = [{ attribute = "${meta.rack}", operator = "regexp", value = '\y' }]
##   right: constraints = [{ attribute = "${meta.rack}", operator = "regexp", value = '\d' }]
suspicious_regex = rule("suspicious-regex", "warn")

## The properties that every node has.
node_properties = [
  "${node.class}", "${node.datacenter}", "${node.pool}", "${node.unique.id}", "${node.unique.name}"
]

let starts_with_any = fn(text, starts) =>
  lists.any(starts, fn(start) => strings.starts_with(text, start))

let bad_pattern = fn(reason) =>
  if reason == null then null else "must be a regular expression in Go's syntax: \(reason)"

let bad_clause = fn(clause, operator) =>
  if clause == null then null
  else {
    message = "must compare versions, as in \">= 1.2, < 2\", but has \"\(clause)\""
    help =
      if operator == "semver" && strings.starts_with(clause, "~>")
      then "only the operator `version` knows `~>`"
      else "write =, !=, <, <=, > or >= and then a version, with commas between the comparisons"
  }

## The operators that compare an attribute with a value.
Operator = "=" | "==" | "is" | "!=" | "not" | "<" | "<=" | ">" | ">="
  | "regexp" | "version" | "semver"
  | "set_contains" | "set_contains_all" | "set_contains_any"

## The spellings of two operators.
equal = ["=", "==", "is"]
unequal = ["!=", "not"]

## Whether the scheduler can look the attribute up.
is_property = fn(attribute) =>
  attribute in node_properties
  || strings.ends_with(attribute, "}")
    && starts_with_any(attribute, ["${attr.", "${meta.", "${device."])

## Whether the attribute is plain text that was surely meant as a property.
lacks_braces = fn(attribute) => starts_with_any(attribute, ["attr.", "meta.", "node.", "device."])

## The message for an attribute that is not a property.
not_a_property = fn(attribute) => {
  message = "must be a property of a node, but it is \"\(attribute)\""
  help =
    if lacks_braces(attribute) then "write \"${\(attribute)}\", or Nomad takes it as plain text"
    else "write \"${attr.…}\", \"${meta.…}\", \"${device.…}\", or \"${node.…}\" with " +
      "class, datacenter, pool, unique.id or unique.name"
  fix = if is_property("${\(attribute)}") then "${\(attribute)}" else null
}

## Why the server refuses this value for the operator, or null.
value_error = fn(operator, value) =>
  if operator == "regexp" then bad_pattern(builtin.go_regex_error(value))
  else if value == "" then "is required by the operator \"\(operator)\""
  else if operator == "version" then bad_clause(builtin.bad_version_clause(value), operator)
  else if operator == "semver" then bad_clause(builtin.bad_semver_clause(value), operator)
  else null

## Why the server may refuse this value for the operator, or null.
value_warning = fn(operator, value) =>
  if operator == "regexp" && builtin.go_regex_warning(value) != null
  then "may not be a regular expression in Go's syntax: \(builtin.go_regex_warning(value))"
  else null
