let lib = import "@platform/lib.jl"
let spare = 1

var.tag: String ?= "1.0"
var.env: "staging" | "production" ?= "staging"
var.replicas: Nat ?= 3

job.shop = {
  update.max_parallel = 2
  constraints = [{ attribute = "${attr.kernel.name}", value = "linux" }]
  group.web = lib.web({ image = "shop:\(var.tag)" }, copies = 4)
  group.web.task.app.config.args += ["--env", var.env]
  group.api = lib.web({ image = "api:1", memory = 512 }) with {
    count = var.replicas + spare
    unset meta.old
  }
  if var.env == "production" {
    group.web.count = 9
  }
}
