# jobc check --lenient --error-format short
# A sidecar's task and listeners, and `check_restart`. What the server takes is only a warning.

let probe = { type = "http", path = "/up", interval = "10s", timeout = "2s" }

job.j.group.* = {
  network = { mode = "bridge", port.probe = {} }
  service.shop = { port = 8080, connect.sidecar_service = {} }
  task.app.driver = "custom"
}

job.j.group = {
  unset_amounts.service.shop.connect.sidecar_task.resources = { cpu = 0, memory = 0 }
  little.service.shop.connect.sidecar_task.resources.memory = 9
  cores.service.shop.connect.sidecar_task.resources.cores = 1
  chatty.service.shop.connect.sidecar_task.logs.max_files = 30
  slow.service.shop.connect.sidecar_task.kill_timeout = "11m"
  misnamed.service.shop.connect.sidecar_task = { name = "a/b", kill_signal = "TERM" }

  upstreams.service.shop.connect.sidecar_service.proxy.upstreams = {
    portless = {}
    both = { local_bind_port = 9000, local_bind_socket_path = "a.sock" }
    mode = { local_bind_socket_path = "b.sock", local_bind_socket_mode = "rw" }
    far = { local_bind_port = 9001, destination_peer = "a", datacenter = "b" }
    nameless = { local_bind_port = 9002, destination_name = "" }
    own.local_bind_port = 8080
  }

  exposed.service.shop = {
    connect.sidecar_service.proxy.expose.path = {
      "/up".listener_port = "probe"
      "/stats".listener_port = "probe"
      "/lost" = { protocol = "https" }
    }
    check.same = probe & { expose = true, port = "probe" }
    check.other = probe with { expose = true, port = "probe", path = "/ready" }
  }

  unused.service.shop.check_restart = { limit = -1, grace = "-1s" }
  inherited.service.shop = { check_restart = { limit = -1, grace = "-1s" }, check.up = probe }
  own.service.shop.check.up = probe & { check_restart = { limit = -1, grace = "-1s" } }
  ignored.service.shop = { check_restart.limit = 3, check.up = probe & { check_restart.limit = -1 } }
}

job.k.group.main = {
  service.shop = { provider = "nomad", identity = { aud = ["a"], ttl = "1h" } }
  task.app.driver = "custom"
}

# Nomad makes no task for a native service, so no deadline applies.
job.native.group.main = {
  network.port.http = {}
  service.shop = { port = "http", connect = { native = true, sidecar_task.kill_timeout = "11m" } }
  task.app.driver = "custom"
}
