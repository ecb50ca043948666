let lists = import "../../std/lists.jl"
let api = import "../api.jl"
let comparisons = import "../comparisons.jl"
let types = import "../types.jl"

## A spread has two targets for one value, or shares out more than 100 percent. Nomad refuses the
## job.
##   wrong in a job: spreads = [{ attribute = "${meta.rack}", target = { a.percent = 60, b.percent = 60 } }]
##   right: spreads = [{ attribute = "${meta.rack}", target = { a.percent = 60, b.percent = 40 } }]
let invalid_spread = rule("invalid-spread", "error")

let Target = {
  ## A value of the attribute. The target's key by default.
  name: String? & api.key("Value")
  ## The share of the allocations for nodes with that value.
  percent: Int & >= 0 & <= 100 ?= 0
}

{
  ## What to spread over, such as `${node.datacenter}`.
  attribute: types.NonEmpty & api.names_block
  ## How much this counts beside other spreads and affinities.
  weight: Int & >= 1 & <= 100 & api.keeps_zero ?= 50
  ## The share for each of the attribute's values. With none, the shares are even.
  target: Map(Target) & api.key("SpreadTarget") & api.labelled

  target.[key].name ?= key

  if !comparisons.is_property(attribute) {
    warn comparisons.unknown_node_property(comparisons.not_a_property(attribute)) at attribute
  }

  if len(target) > 1 {
    for again in lists.duplicates(values(target), fn(t) => t.name ?? "") {
      fail invalid_spread("must be for a value of its own, but an earlier target has this one")
      at again
    }

    let total = lists.sum([for t in target => t.percent])
    assert total <= 100
    else invalid_spread("must share out at most 100 percent, but comes to \(total)") at target
  }
}
