let api = import "../api.jl"
let types = import "../types.jl"

let MeshGateway = {
  ## Whether to go through this datacenter's gateway, the other's, or none.
  mode: (String & late("local" | "remote" | "none" | ""))?
}

{
  ## The service to reach. The upstream's key by default.
  destination_name: String?
  ## Whether the name is a service's, as by default, or a prepared query's.
  destination_type: (String & late("service" | "prepared_query" | ""))?
  ## The Consul namespace that the service is in.
  destination_namespace: String?
  ## The Consul partition that the service is in.
  destination_partition: String?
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
}
