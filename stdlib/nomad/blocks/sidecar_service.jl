let api = import "../api.jl"
let types = import "../types.jl"
let Proxy = import "proxy.jl"

{
  ## The port that the proxy listens on. Left out, Nomad adds one called `connect-proxy-SERVICE`.
  port: types.PortLabel? & api.names_port & api.restarts
  ## The proxy's tags in Consul. Left out, they are the service's.
  tags: List(String) & api.unordered
  ## The proxy's notes in Consul.
  meta: types.Pairs
  ## What the proxy connects to, and how.
  proxy: Proxy?
  ## Whether to do without the check that the proxy is listening.
  disable_default_tcp_check: Bool & api.key("DisableDefaultTCPCheck") ?= false
}
