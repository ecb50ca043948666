# Two jobs, with a group for each row of `apps`.
#
#     jobc build staging.jl --job shop --var tag=2.5.0

let lib = import "lib.jl"

var.tag: String ?= "2.4.0"
var.domain: String ?= "staging.example.com"

apps = {
  storefront = { image = "shop/storefront:\(var.tag)", host = var.domain }
  cart-api = { image = "shop/cart:\(var.tag)", port = 9000, memory = 512 }
}

job.shop = {
  constraints = [{ attribute = "${attr.kernel.name}", value = "linux" }]
  update = { max_parallel = 1, auto_revert = true }
  for name, app in apps {
    group."\(name)" = lib.web(name, app) & lib.logging
  }
}

job.backup = {
  type = "batch"
  periodic = { crons = ["0 3 * * *"], prohibit_overlap = true }
  group.dump.task.dump = {
    driver = "docker"
    config = { image = "shop/backup:\(var.tag)", args = ["--keep", "7"] }
    kill_timeout = "1m30s"
  }
}
