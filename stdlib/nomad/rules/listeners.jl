# A service's rules on where its Connect sidecar listens. Nomad's server passes these on to the
# node, where Consul refuses to register the sidecar.

let lists = import "../../std/lists.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"

## Two exposed paths listen on the same port. Nomad's server takes the job, and Consul refuses to
## register the sidecar.
##   both in a group: network = { mode = "bridge", port = { a = {}, b = {} } }
##   both: service.shop.port = 8080
##   both: service.shop.connect.sidecar_service.proxy.expose.path = {
##   both:   "/health" = { local_path_port = 8080, listener_port = "a" }
##   wrong:   "/stats" = { local_path_port = 8080, listener_port = "a" }
##   right:   "/stats" = { local_path_port = 8080, listener_port = "b" }
##   both: }
let duplicate_listener_port = rule("duplicate-listener-port", "late")

## An upstream listens on the port of the service itself. They share a network, so whichever starts
## second cannot bind it.
##   both in a group: network.mode = "bridge"
##   both: service.shop.port = 8080
##   wrong: service.shop.connect.sidecar_service.proxy.upstreams.db.local_bind_port = 8080
##   right: service.shop.connect.sidecar_service.proxy.upstreams.db.local_bind_port = 5432
let upstream_on_service_port = rule("upstream-on-service-port", "warn")

let exposed_paths = fn(proxy) => [
  for p in proxy?.expose?.path ?? {} => if rules.is_set(p.listener_port) =>
    { block = p, field = "listener_port", port = p.listener_port, path = p.path }
]

let exposed_checks = fn(checks) => [
  for c in checks => if c.expose && rules.is_set(c.port) && rules.is_set(c.path) =>
    { block = c, field = "port", port = ports.label_of(c), path = c.path }
]

# Nomad adds no listener for a check whose path is on that port already.
let clashes = fn(exposed) =>
  lists.duplicates(lists.unique(exposed, fn(e) => "\(e.port) \(e.path ?? "")"), fn(e) => e.port)

{
  if self.connect?.sidecar_service != null {
    let proxy = self.connect.sidecar_service.proxy

    for clash in clashes(exposed_paths(proxy) + exposed_checks(self.check)) {
      let block = clash.block
      fail duplicate_listener_port(
        "must be a port of its own, but another exposed path listens on \"\(clash.port)\"",
        help = "declare a port in the group's network for each path"
      ) at block[clash.field]
    }

    for u in proxy?.upstreams ?? {} {
      let is_local = !rules.is_set(u.local_bind_address) && (proxy.local_service_port ?? 0) == 0
      if is_local && u.local_bind_port != null && str(u.local_bind_port) == ports.label_of(self) {
        warn upstream_on_service_port(
          "is the port of the service itself, and only one of the two can listen there",
          help = "give the upstream another port"
        ) at u.local_bind_port
      }
    }
  }
}
