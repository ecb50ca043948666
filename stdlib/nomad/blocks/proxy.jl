let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"
let TransparentProxy = import "transparent_proxy.jl"
let Upstream = import "upstream.jl"

## An exposed path has no path, no listener port, or a protocol other than HTTP. Nomad's server
## takes the job, and Consul refuses to register the sidecar.
##   both in a group: network = { mode = "bridge", port.stats = {} }
##   both: service.shop.port = 8080
##   both: service.shop.connect.sidecar_service.proxy.expose.path = {
##   wrong:   "/stats" = { local_path_port = 8080 }
##   right:   "/stats" = { local_path_port = 8080, listener_port = "stats" }
##   both: }
let invalid_expose_path = rule("invalid-expose-path", "late")

let Path = {
  ## The HTTP path to let through. Its key by default.
  path: String?
  ## What the listener speaks: `http`, unless this is `http2`.
  protocol: String?
  ## The port on which the task serves the path.
  local_path_port: (Int & late(types.PortNumber))?
  ## The label of the group's port on which the proxy offers the path.
  listener_port: String? & api.names_port

  # The server takes these, and then Consul refuses to register the sidecar.
  assert path != "" else invalid_expose_path("must not be empty") at path
  assert rules.is_set(listener_port)
  else invalid_expose_path("is required, to say where callers reach the path") at listener_port
  assert strings.lower(protocol ?? "") in ["", "http", "http2"] || rules.is_interpolated(protocol)
  else invalid_expose_path("must be \"http\" or \"http2\", but it is \"\(protocol)\"") at protocol
}

let Expose = {
  ## What callers outside the mesh may reach, by path.
  path: Map(Path) & api.key("Paths") & api.formerly("Path")

  path.[key].path ?= key
}

{
  ## The services that the tasks reach through the proxy, by name.
  upstreams: Map(Upstream) & api.keyed_by_service
  ## Where the proxy finds the service. Left out, it is 127.0.0.1.
  local_service_address: String?
  ## The port at which the proxy finds the service. Left out, it is the service's.
  local_service_port: (Int & late(types.PortNumber))?
  ## Opens some paths to callers outside the mesh.
  expose: Expose? & api.formerly("ExposeConfig")
  ## Sends all of the group's traffic through the proxy.
  transparent_proxy: TransparentProxy? & api.since("1.8.0")
  ## Options that Consul passes to the proxy.
  config: { .. } & api.free_form

  upstreams.[key].destination_name ?= key
}
