let api = import "../api.jl"
let types = import "../types.jl"

let Operator = "=" | "==" | "is" | "!=" | "not" | "<" | "<=" | ">" | ">="
  | "regexp" | "version" | "semver"
  | "set_contains" | "set_contains_all" | "set_contains_any"
  | "is_set" | "is_not_set" | "distinct_hosts" | "distinct_property"

{
  ## What to look at on the node, such as `${attr.kernel.name}`.
  attribute: String? & api.key("LTarget")
  ## How the attribute must compare with the value.
  operator: Operator & api.key("Operand") ?= "="
  ## What to compare with. For `distinct_property`, how many allocations may share a value.
  value: types.Text? & api.key("RTarget")
}
