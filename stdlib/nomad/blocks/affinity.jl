let api = import "../api.jl"
let comparisons = import "../comparisons.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"

let shorthands = {
  version = "value"
  semver = "value"
  regexp = "value"
  set_contains_any = "value"
  set_contains_all = "value"
  set_contains = "value"
}

{
  ## What to look at on the node, such as `${node.class}`.
  attribute: types.NonEmpty & api.key("LTarget") & api.names_block
  ## How the attribute should compare with the value.
  operator: comparisons.Operator
    & api.key("Operand")
    & api.required_in_json
    & api.shorthands(shorthands) ?= "="
  ## What to compare with.
  value: types.Text? & api.key("RTarget")
  ## How strongly to prefer nodes that match or, below zero, to avoid them.
  weight: Int & >= -100 & <= 100 & != 0 & api.keeps_zero & api.one_byte ?= 50

  let text = str(value ?? "")
  let error = comparisons.value_error(operator, text)
  let warning = comparisons.value_warning(operator, text)
  assert error == null else comparisons.invalid_constraint(error) at value
  if warning != null { warn comparisons.suspicious_regex(warning) at value }

  # The server takes any attribute here, and one that it cannot look up tells no nodes apart.
  if !comparisons.is_property(attribute) && !rules.is_interpolated(text) {
    warn comparisons.unknown_node_property(comparisons.not_a_property(attribute)) at attribute
  }
}
