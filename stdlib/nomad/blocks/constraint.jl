let numbers = import "../../std/numbers.jl"
let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let comparisons = import "../comparisons.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"
let versions = import "../versions.jl"

## A constraint's attribute is plain text and not a property such as `${attr.kernel.name}`, so it
## fails on every node. Nomad's server takes the job, and never places it.
##   wrong in a job: constraints = [{ attribute = "node.class", value = "big" }]
##   right: constraints = [{ attribute = "${node.class}", value = "big" }]
let impossible_constraint = rule("impossible-constraint", "late")

let Operator =
  comparisons.Operator | "is_set" | "is_not_set" | "distinct_hosts" | "distinct_property"

let is_count = fn(text) => !strings.starts_with(text, "+") && (numbers.parse_int(text) ?? 0) >= 1

# With plain text on both sides, the outcome is the same on every node.
let never_holds = fn(attribute, operator, text) =>
  operator == "is_not_set"
  || operator in comparisons.equal && text != "" && text != attribute && !rules.is_interpolated(text)

let shorthands = {
  version = "value"
  semver = "value"
  regexp = "value"
  set_contains = "value"
  distinct_hosts = "value"
  distinct_property = "attribute"
  for ignored in ["set_contains_any", "set_contains_all", "is_set", "is_not_set"] {
    "\(ignored)" = null
  }
}

{
  ## What to look at on the node, such as `${attr.kernel.name}`.
  attribute: String? & api.key("LTarget") & api.names_block
  ## How the attribute must compare with the value.
  operator: Operator
    & api.key("Operand")
    & api.required_in_json
    & api.shorthands(shorthands, bools = ["distinct_hosts"])
    & api.names_block ?= "="
  ## What to compare with. For `distinct_property`, how many allocations may share a value.
  value: types.Text? & api.key("RTarget")

  let text = str(value ?? "")

  if operator != "distinct_hosts" {
    if !rules.is_set(attribute) {
      fail comparisons.invalid_constraint("is required by the operator \"\(operator)\"")
      at attribute
    } else if strings.starts_with(attribute, "$") {
      # An older server takes any attribute, and its scheduler finds no value for this one.
      let broken =
        if versions.before("1.11.2") then comparisons.unknown_node_property
        else comparisons.invalid_constraint
      assert comparisons.is_property(attribute)
      else broken(comparisons.not_a_property(attribute)) at attribute
    } else if never_holds(attribute, operator, text) {
      fail impossible_constraint(comparisons.not_a_property(attribute)) at attribute
    } else if comparisons.lacks_braces(attribute) {
      warn comparisons.unknown_node_property(comparisons.not_a_property(attribute)) at attribute
    }

    if operator == "is_set" || operator == "is_not_set" {
      assert text == "" else comparisons.invalid_constraint(
        "must be left out, since \"\(operator)\" compares nothing"
      ) at value
    } else if operator == "distinct_property" {
      assert text == "" || is_count(text) else comparisons.invalid_constraint(
        "must be how many allocations may share a value, 1 or more, but it is \"\(text)\""
      ) at value
    } else {
      let error = comparisons.value_error(operator, text)
      let warning = comparisons.value_warning(operator, text)
      assert error == null else comparisons.invalid_constraint(error) at value
      if warning != null { warn comparisons.suspicious_regex(warning) at value }
    }
  }
}
