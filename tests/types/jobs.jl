# jobc check --error-format short
let lib = import "support/lib.jl"
let careful = if var.env == "production" then { canery = 1 } else {}

var.env: "staging" | "production" ?= "staging"

job.*.group.*.restart.delay ?= if var.env == "production" then 30 else "5s"

job.shop = {
  group.web = {
    update = careful
    task.app = { driver = "docker", config.image = "shop:1" }
    task.side = {
      driver = "exec"
      config.command = "true"
      if var.env == "production" { config.image = "side:1" }
    }
  }
  group.worker = lib.worker({ image = "worker:1" })

  if var.env == "production" {
    type = "sevrice"
    priority = -1
    datacenters = "dc1"
    meta.tag = var.tga
    constraints += [{ attribute = "${node.class}", vaule = "big" }]
    group.web.task.app.config.privilegd = true
    group.web.task.app.resources.memory = "1GB"
    for name in ["a", "b"] {
      group."\(name)".cuont = 1
    }
  }
  if var.env == "prod" { region = "eu" }
}
