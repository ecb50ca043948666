# The keys that Traefik 2.11 or 3.7 reads from tags. A key that only one of them has is taken.

let is = import "values.jl"
let middlewares = import "middlewares.jl"
let routers = import "routers.jl"
let services = import "services.jl"

let Http = {
  ## Which requests go where, by the router's name.
  routers: Map(routers.Http)?
  ## How to reach this service, by name. With none, Traefik makes one with the service's own name.
  services: Map(services.Http)?
  ## What changes requests on their way, by name. Each has one type.
  middlewares: Map(middlewares.Http)?
}

let Tcp = {
  ## Which connections go where, by the router's name.
  routers: Map(routers.Tcp)?
  ## How to reach this service, by name.
  services: Map(services.Tcp)?
  ## What limits connections, by name. Each has one type.
  middlewares: Map(middlewares.Tcp)?
}

let Udp = {
  ## Which datagrams go where, by the router's name.
  routers: Map(routers.Udp)?
  ## How to reach this service, by name.
  services: Map(services.Udp)?
}

let Certificate = {
  ## The certificate, or its path.
  certfile: is.Text
  ## Its private key, or the key's path.
  keyfile: is.Text
}

let Generated = {
  ## The certificate resolver to ask.
  resolver: is.Reference
  ## The names to ask for.
  domain: routers.Domain?
}

let Store = {
  ## The certificate for hosts that have no other.
  defaultcertificate: Certificate?
  ## The same, from a resolver.
  defaultgeneratedcert: Generated?
}

let Stores = {
  ## The only store that Traefik uses.
  default: Store?
}

let Tls = {
  ## Where certificates are kept.
  stores: Stores?
}

let Nomad = {
  ## Whether this instance is a canary, which gets a Traefik service of its own.
  canary: is.Flag
}

let Consul = {
  ## Whether this instance is a canary, which gets a Traefik service of its own.
  canary: is.Flag
  ## Whether to reach the service through Consul's service mesh.
  connect: is.Flag
}

{
  ## Whether Traefik routes to this service.
  enable: is.Flag ?= true
  ## Routing of HTTP requests.
  http: Http?
  ## Routing of TCP connections.
  tcp: Tcp?
  ## Routing of UDP datagrams.
  udp: Udp?
  ## Certificates for all routers.
  tls: Tls?
  ## For a service with `provider = "nomad"`.
  nomad: Nomad?
  ## For a service in Consul.
  consulcatalog: Consul?
}
