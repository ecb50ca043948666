# A group's networks and ports. Each group has one mistake, but for `fine`.

job.shop.group = {
  *.task.app.driver = "custom"

  label.network.port = { http = {}, web.name = "http" }
  static.network.port = { http.static = 80, admin.static = 80 }
  task-label = { network.port.http = {}, task.app.resources.network.port.http = {} }
  task-static = { network.port.http.static = 80, task.app.resources.network.port.web.static = 80 }
  collision.network = { mode = "bridge", port.http = { static = 80, ignore_collision = true } }
  hostname.network = { mode = "bridge", hostname = "shop..example" }
  hostname-on-host.network.hostname = "shop"
  semicolon.network = { mode = "cni/net", cni.args.a = "b;c" }
  argument-twice = { network.cni.args.a = 1, networks = [{ cni.args.a = 2 }] }
  mbits.network.mbits = 10

  fine.network.port = {
    http.static = 80
    shared = { static = 80, ignore_collision = true }
    public = { static = 80, host_network = "public" }
  }
}
