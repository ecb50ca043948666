let api = import "../api.jl"
let types = import "../types.jl"

let Operator = "=" | "==" | "is" | "!=" | "not" | "<" | "<=" | ">" | ">="
  | "regexp" | "version" | "semver"
  | "set_contains" | "set_contains_all" | "set_contains_any"

{
  ## What to look at on the node, such as `${node.class}`.
  attribute: types.NonEmpty & api.key("LTarget")
  ## How the attribute should compare with the value.
  operator: Operator & api.key("Operand") ?= "="
  ## What to compare with.
  value: types.Text? & api.key("RTarget")
  ## How strongly to prefer nodes that match or, below zero, to avoid them.
  weight: Int & >= -100 & <= 100 & != 0 ?= 50
}
