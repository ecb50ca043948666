# A job in the mesh, and one change to it for each value of the input.
let alive = { type = "http", path = "/", interval = "10s", timeout = "2s" }
let exposed = alive & { expose = true }

old = {
  meta.team = "web"
  group.g = {
    network = { mode = "bridge", port.http = {}, port.admin = {} }
    volume.data = {
      type = "csi"
      source = "data"
      access_mode = "single-node-writer"
      attachment_mode = "file-system"
      mount_options.mount_flags = ["ro", "noatime"]
    }
    service.plain.port = "http"
    service.native = { port = "http", connect.native = true }
    service.proxied = { port = "8080", connect.sidecar_service = {}, check.alive = exposed }
    task.app = { driver = "docker", config.image = "app:1", meta.team = "own" }
  }
}

let of_group = {
  new_native.service.other = { port = "http", connect.native = true }
  lost_native = { unset service.native }
  turns_native.service.plain.connect.native = true
  turns_plain.service.native = { unset connect, port = "admin" }
  native_port.service.native.port = "admin"
  new_proxy.service.other = { port = "http", connect.sidecar_service = {} }
  lost_proxy.service.proxied = { unset connect, unset check }
  proxy_tags.service.proxied.connect.sidecar_service.tags = ["a"]
  exposed_check.service.proxied.check.alive = { interval = "20s", initial_status = "passing" }
  new_exposed_check.service.proxied.check.ready = exposed
  new_check.service.proxied.check.ready = alive
  proxy_meta.meta.team = "store"
  partition.consul.partition = "east"
  namespace.task.app.consul.namespace = "east"
  flags.volume.data.mount_options.mount_flags = ["noatime", "ro"]
  any_name.task.app.config.labels.received = "yes"
}

var.change: String

job.shop = old with { group.g = of_group[var.change] }
