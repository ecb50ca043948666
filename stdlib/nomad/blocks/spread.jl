let api = import "../api.jl"
let types = import "../types.jl"

let Target = {
  ## A value of the attribute. The target's key by default.
  name: String? & api.key("Value")
  ## The share of the allocations for nodes with that value.
  percent: Int & >= 0 & <= 100 ?= 0
}

{
  ## What to spread over, such as `${node.datacenter}`.
  attribute: types.NonEmpty
  ## How much this counts beside other spreads and affinities.
  weight: Int & >= 1 & <= 100 ?= 50
  ## The share for each of the attribute's values. With none, the shares are even.
  target: Map(Target) & api.key("SpreadTarget") & api.labelled

  target.[key].name ?= key
}
