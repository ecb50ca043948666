# jobc check --error-format short --lenient
var.big: Bool ?= false

job.shop.group.web.task.app = {
  driver = "docker"
  config.image = "shop:1"
  if var.big {
    config.privilegd = true
    config.shm_sise = 1 # jobc: ignore
  }
}
