let api = import "../api.jl"
let strings = import "../../std/strings.jl"
let types = import "../types.jl"

let Operator = "=" | "==" | "is" | "!=" | "not" | "<" | "<=" | ">" | ">="
  | "regexp" | "version" | "semver"
  | "set_contains" | "set_contains_all" | "set_contains_any"
  | "is_set" | "is_not_set" | "distinct_hosts" | "distinct_property"

let node_property = '^\$\{((attr|meta|device)\..*|node\.(unique\.(id|name)|datacenter|class|pool))\}$'

{
  ## What to look at on the node, such as `${attr.kernel.name}`.
  attribute: String? & api.key("LTarget")
  ## How the attribute must compare with the value.
  operator: Operator & api.key("Operand") ?= "="
  ## What to compare with. For `distinct_property`, how many allocations may share a value.
  value: types.Text? & api.key("RTarget")

  assert !strings.starts_with(attribute ?? "", "$") || attribute =~ node_property else {
    message = "must be a property of a node, but it is \"\(attribute)\""
    help = "write \"${attr.…}\", \"${meta.…}\", \"${device.…}\", or \"${node.…}\" with " +
      "class, datacenter, pool, unique.id or unique.name"
  } at attribute
}
