let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"

let Reconcile = "best_score" | "keep_original" | "keep_replacement" | "longest_running" | ""

{
  ## How long the servers wait for the node before they count its allocations as lost.
  lost_after: types.Delay?
  ## How long the node waits for the servers before it stops the allocations itself.
  stop_on_client_after: types.Delay? & api.keeps_zero
  ## Whether replacements start while the node is away.
  replace: Bool & api.keeps_zero ?= true
  ## Which allocation stays when the node comes back.
  reconcile: Reconcile & api.keeps_zero ?= "best_score"

  assert stop_on_client_after == null || (lost_after ?? "0s") <= "0s" else rules.invalid_disconnect(
    "cannot be set together with `lost_after`",
    help = "keep `lost_after` for allocations that should run on, or this for those that must stop"
  ) at stop_on_client_after
}
