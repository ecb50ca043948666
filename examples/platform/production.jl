# Staging under the policy, and then only what differs.
#
#     jobc build production.jl --out-dir out

let staging = import "staging.jl"

(staging & import "policy.jl") with {
  var.domain = "example.com"
  apps.cart-api.memory = 1024
  job.shop = {
    priority = 70
    affinities += [{ attribute = "${meta.spot}", value = "true", weight = -50 }]
    group.*.count = 3
    unset group.storefront.task.logs
  }
}
