# Writing Traefik's tags, and reading them.

written = traefik.tags({
  http.routers.shop = {
    rule = "Host(`shop.example.com`)"
    middlewares = ["zip", "login@file"]
    tls = { certresolver = "acme", domains = [{ main = "example.com", sans = ["a", "b"] }] }
  }
  http.middlewares.zip.compress = {}
  http.middlewares.mark.plugin.stamp = { paths = [{ prefix = "/a" }], limit.burst = 4 }
  http.middlewares.frame.headers.customresponseheaders = { X-Frame-Options = "" }
  http.services = {}
  tcp.routers.db = { rule = "HostSNI(`db`)", tls = true }
  tcp.services.db.loadbalancer.server.port = "${NOMAD_PORT_db}"
})
second = traefik.tags({ enable = false }, prefix = "lan")

let in_short = fn(read) => read with {
  defines = [
    for it in super => "\(it.protocol) \(it.kind) \(it.name) at \(it.index ?? "none"): " +
      std.join([for s in it.settings => "\(s.key)=\(std.to_json(s.value))"], " ")
  ]
  uses = [
    for it in super => "\(it.protocol) \(it.kind) \(it.name) of \(it.provider ?? "own") at \(it.index)"
  ]
}

read = in_short(traefik.read(written, "shop.v2"))
bare = in_short(traefik.read(["traefik.enable=true"], "shop"))
other = in_short(traefik.read(["web"], "shop"))
canary = in_short(traefik.read(["traefik.nomad.canary=true", "traefik.http.routers.a.tls=TRUE"], "shop"))
hidden = traefik.read(["traefik.enable=true", "${NOMAD_META_tag}"], "shop").is_complete
