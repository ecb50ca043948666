let api = import "../api.jl"
let services = import "../services.jl"
let types = import "../types.jl"
let Ingress = import "ingress.jl"
let Terminating = import "terminating.jl"

let BindAddress = {
  ## The listener's name. Its key by default.
  name: String?
  ## The address to listen on.
  address: types.NonEmpty
  ## The port to listen on. With -1, Nomad fills it in.
  port: Int & >= -1 & != 0 & late(<= 65535)
}

let Discovery = "STRICT_DNS" | "LOGICAL_DNS" | ""

let Proxy = {
  ## How long a connection to an upstream may take to open.
  connect_timeout: Duration & api.keeps_zero ?= "5s"
  ## Further addresses to listen on, by name.
  envoy_gateway_bind_addresses: Map(BindAddress)
    & api.by_name("EnvoyGatewayBindAddresses")
    & api.labelled
  ## Whether to listen on the service's tagged addresses too.
  envoy_gateway_bind_tagged_addresses: Bool ?= false
  ## Whether to do without listening on the service's own address.
  envoy_gateway_no_default_bind: Bool ?= false
  ## How Envoy looks up host names.
  envoy_dns_discovery_type: Discovery? & api.key("EnvoyDNSDiscoveryType")
  ## Options that Consul passes to the proxy.
  config: { .. } & api.free_form

  envoy_gateway_bind_addresses.[key].name ?= key
}

let Mesh = {}

{
  ## Lets traffic from outside into the mesh.
  ingress: Ingress?
  ## Lets the mesh reach services outside it.
  terminating: Terminating?
  ## Joins the meshes of several datacenters. It has no fields: write `mesh = {}`.
  mesh: Mesh? & api.keeps_zero
  ## How the gateway's proxy listens and connects.
  proxy: Proxy?

  assert len([for role in [ingress, terminating, mesh] => if role != null => role]) == 1
  else services.invalid_gateway("must have exactly one of `ingress`, `terminating` and `mesh`")
}
