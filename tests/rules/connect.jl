# Connect's sidecars and native services. Each job has one mistake.

job.*.group.main.task.app.driver = "custom"
job.*.group.main.network = { mode ?= "bridge", port.http = {} }
job.*.group.main.service.*.port ?= 8080
job.*.group.main.service.*.check.* = { interval ?= "10s", timeout ?= "2s" }

job.none.group.main.service.shop.connect = {}
job.both.group.main.service.shop.connect = { native = true, sidecar_service = {} }
job.in-a-task.group.main.task.app.service.shop.connect.sidecar_service = {}
job.host.group.main = { network.mode = "host", service.shop.connect.sidecar_service = {} }
job.capital.group.main.service.Shop.connect.sidecar_service = {}
job.capital-group.group.main = { name = "Main", service.shop.connect.sidecar_service = {} }
job.tcp.group.main.service.shop = { connect.sidecar_service = {}, check.up.type = "tcp" }
job.mount.group.main.service.shop.connect = {
  sidecar_service = {}
  sidecar_task.volume_mount.certs.destination = "/certs"
}
job.upstreams.group.main.service = {
  shop.connect.sidecar_service.proxy.upstreams.db.local_bind_port = 9000
  cart.connect.sidecar_service.proxy.upstreams.cache.local_bind_port = 9000
}
job.mesh-mode.group.main.service.shop.connect.sidecar_service.proxy.upstreams.db = {
  local_bind_port = 9000
  mesh_gateway.mode = "locl"
}

job.native-port.group.main.service.shop = { port = null, connect.native = true }
job.native-task.group.main.service.shop = { task = "ap", connect.native = true }
job.native-which.group.main = { service.shop.connect.native = true, task.other.driver = "custom" }

job.expose-alone.group.main.service.shop.check.up = { type = "http", path = "/", expose = true }
job.expose-script.group.main.service.shop = {
  connect.sidecar_service = {}
  check.up = { type = "script", command = "a", task = "app", expose = true }
}
job.expose-dynamic.group.main.service.shop = {
  port = "http"
  connect.sidecar_service = {}
  check.up = { type = "http", path = "/", expose = true }
}
job.expose-listener.group.main.service.shop.connect.sidecar_service.proxy.expose.path."/live" = {
  local_path_port = 8080
  listener_port = "htpp"
}

job.uid.group.main.service.shop.connect.sidecar_service.proxy.transparent_proxy.uid = "envoy"
job.cidr.group.main.service.shop.connect.sidecar_service.proxy.transparent_proxy = {
  exclude_outbound_cidrs = ["10.0.0.0"]
}
job.inbound.group.main.service.shop.connect.sidecar_service.proxy.transparent_proxy = {
  exclude_inbound_ports = ["22", "http"]
}
job.dns.group.main = {
  network.dns.servers = ["192.0.2.53"]
  service.shop.connect.sidecar_service.proxy.transparent_proxy = {}
}
job.company.group.main.service = {
  shop.connect.sidecar_service.proxy.transparent_proxy = {}
  cart.connect.sidecar_service = {}
}

job.proxy-of-nothing.group.main.task.app.kind = "connect-proxy:shop"
job.proxy-leads.group.main = {
  service.shop.connect.sidecar_service = {}
  task.app = { kind = "connect-proxy:shop", leader = true }
}
job.proxy-serves.group.main = {
  service.shop.connect.sidecar_service = {}
  task.app = { kind = "connect-proxy:shop", service.stats = {} }
}
