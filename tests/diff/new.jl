# One kind of change for each value of the input.
let old = (import "old.jl").job.shop
let app = old.group.front.task.app

let changes = {
  in_place.group.front = { count = 2, restart.attempts = 5, task.app.kill_timeout = "90s" }
  config.group.front.task.app.config = { args = ["-b", "-a"], labels.tier = "edge" }
  meta.meta.team = "store"
  placement = { datacenters = ["east"], affinities = [{ attribute = "${node.class}", value = "big" }] }
  pool.node_pool = "edge"
  kind.type = "system"
  kind.group.front.count = 1
  id.id = "store"
  text.group.front.task.app.template."local/app.conf".data =
    "1\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n\u001b[2J::error::ten\n"
  order.group.front.task.app.template = {
    "local/app.conf" = app.template."local/other.conf" & { destination = "local/other.conf" }
    "local/other.conf" = app.template."local/app.conf" & { destination = "local/app.conf" }
  }
  groups.group.cache.task.redis = { driver = "docker", config.image = "redis:7" }
  connect.group.front = { network.mode = "bridge", service.shop.connect.sidecar_service = {} }
}

var.change: String

job.shop = old with changes[var.change]
