# jobc check --error-format short --policy support/policy.jl
var.big: Bool ?= false

job.shop.group.web = {
  count = if var.big then 50 else 1
  task.app = { driver = "docker", config.image = "shop:1" }
  if var.big { ephemeral_disk.sise = 500 }
}
