let lists = import "../../std/lists.jl"
let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"

let Strategy = {
  ## How many regions deploy at a time. Left out or 0, all do.
  max_parallel: Nat?
  ## Which regions fail when one does. Left out, it and those after it.
  on_failure: ("fail_all" | "fail_local" | "")?
}

let Region = {
  ## The region's name. Its key by default.
  name: types.NonEmpty?
  ## The count in this region, for groups whose own count is 0.
  count: Nat & api.keeps_zero ?= 1
  ## The datacenters in this region, instead of the job's.
  datacenters: List(String) & api.unordered
  ## The pool of nodes in this region, instead of the job's.
  node_pool: String?
  ## Notes to add to the job's `meta` in this region.
  meta: types.Pairs
}

{
  ## How a deployment moves from region to region.
  strategy: Strategy?
  ## The regions to run in, by name, in the order of deployment.
  region: Map(Region) & api.key("Regions") & api.labelled

  region.[key].name ?= key

  for again in lists.duplicates(values(region), fn(r) => r.name) {
    fail rules.duplicate_block_name("must name another region than those before it") at again
  }
}
