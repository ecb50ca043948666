let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let comparisons = import "../comparisons.jl"
let types = import "../types.jl"
let Affinity = import "affinity.jl"
let Constraint = import "constraint.jl"

{
  ## The kind of device, such as `gpu` or `nvidia/gpu`. Its key by default.
  name: types.NonEmpty? & api.required_in_json
  ## How many the task needs.
  count: Nat & api.keeps_zero ?= 1
  ## What a device must be, by its `${device.…}` attributes.
  constraints: List(Constraint) & api.block("constraint")
  ## Which devices the task prefers.
  affinities: List(Affinity) & api.block("affinity")

  for c in constraints {
    assert !strings.starts_with(c.operator, "distinct_")
    else comparisons.invalid_constraint("must not be \"\(c.operator)\" for a device") at c.operator
  }
}
