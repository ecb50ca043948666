let numbers = import "../../std/numbers.jl"
let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"

## An upstream does not say what it reaches or where it listens, or says so in two ways. Nomad's
## server takes the job, and Consul refuses to register the sidecar.
##   both in a group: network.mode = "bridge"
##   both: service.shop.port = 8080
##   wrong: service.shop.connect.sidecar_service.proxy.upstreams.db = {}
##   right: service.shop.connect.sidecar_service.proxy.upstreams.db.local_bind_port = 5432
let invalid_upstream = rule("invalid-upstream", "late")

let MeshGateway = {
  ## Whether to go through this datacenter's gateway, the other's, or none.
  mode: (String & late("local" | "remote" | "none" | ""))?
}

{
  ## The service to reach. The upstream's key by default.
  destination_name: String? & api.names_service
  ## Whether the name is a service's, as by default, or a prepared query's.
  destination_type: (String & late("service" | "prepared_query" | ""))?
  ## The Consul namespace that the service is in.
  destination_namespace: String?
  ## The Consul partition that the service is in.
  destination_partition: String? & api.since("1.7.7")
  ## The peered cluster that the service is in.
  destination_peer: String?
  ## The Consul datacenter that the service is in.
  datacenter: String?
  ## The port at which the tasks reach the service.
  local_bind_port: (Int & late(types.PortNumber))?
  ## The address at which the tasks reach the service. Left out, it is 127.0.0.1.
  local_bind_address: String?
  ## A Unix socket to listen on instead of a port.
  local_bind_socket_path: String?
  ## The socket's permissions, in octal.
  local_bind_socket_mode: String?
  ## How to reach a service in another datacenter.
  mesh_gateway: MeshGateway?
  ## Options that Consul passes to the proxy for this upstream.
  config: { .. } & api.free_form

  # The server takes these, and then Consul refuses to register the sidecar.
  if rules.is_set(local_bind_socket_path) {
    assert (local_bind_port ?? 0) == 0
    else invalid_upstream("must be left out where `local_bind_socket_path` is set")
    at local_bind_port
  } else {
    assert (local_bind_port ?? 0) != 0
    else invalid_upstream("is required, to say where the tasks reach the service")
    at local_bind_port
  }
  assert !rules.is_set(destination_peer) || !rules.is_set(datacenter)
  else invalid_upstream("must be left out where `destination_peer` is set") at datacenter
  assert destination_name != "" else invalid_upstream("must not be empty") at destination_name
  assert !rules.is_set(local_bind_socket_mode)
    || rules.is_interpolated(local_bind_socket_mode)
    || numbers.parse_int(local_bind_socket_mode, 8) != null
  else invalid_upstream(
    "must be in octal, such as \"0660\", but it is \"\(local_bind_socket_mode)\""
  ) at local_bind_socket_mode
}
