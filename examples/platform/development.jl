# Staging cut down for a laptop: little memory, no log shippers and no backup.
#
#     jobc build development.jl --var tag=my-branch

let staging = import "staging.jl"

staging with {
  var.domain = "shop.localhost"
  apps.*.memory = 128
  unset job.backup
  unset job.shop.group.storefront.task.logs
  unset job.shop.group.cart-api.task.logs
  job.shop.group.*.task.app.env.LOG_LEVEL = "debug"
}
