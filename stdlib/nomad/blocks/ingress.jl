let api = import "../api.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"
let types = import "../types.jl"

let TlsVersion = String & late("TLS_AUTO" | "TLSv1_0" | "TLSv1_1" | "TLSv1_2" | "TLSv1_3" | "")

let Limit = Nat & <= 4_294_967_295

let Sds = {
  ## The Envoy cluster that serves certificates.
  cluster_name: String?
  ## The certificate to ask it for.
  cert_resource: String?
}

let Tls = {
  ## Whether listeners speak TLS.
  enabled: Bool ?= false
  ## The oldest version of TLS to accept.
  tls_min_version: TlsVersion? & api.key("TLSMinVersion")
  ## The newest version of TLS to accept.
  tls_max_version: TlsVersion? & api.key("TLSMaxVersion")
  ## The ciphers to accept, up to TLS 1.2.
  cipher_suites: List(String) & api.unordered
  ## Takes certificates from a secret discovery service instead of from Consul.
  sds: Sds? & api.key("SDS") & api.since("1.7.7")
}

let HeaderChanges = {
  ## Headers to add beside any of the same name.
  add: types.Pairs
  ## Headers to add in place of any of the same name.
  set: types.Pairs
  ## Headers to drop.
  remove: List(String) & api.unordered
}

let Service = {
  ## The service to route to, or `*` for all. Its key by default.
  name: String?
  ## The host names whose requests go to this service.
  hosts: List(String) & api.unordered
  ## TLS for these hosts alone.
  tls: Tls? & api.key("TLS") & api.since("1.7.7")
  ## Changes to the headers of requests.
  request_headers: HeaderChanges? & api.since("1.7.7")
  ## Changes to the headers of responses.
  response_headers: HeaderChanges? & api.since("1.7.7")
  ## The most connections to the service at one time.
  max_connections: Limit? & api.keeps_zero & api.since("1.7.7")
  ## The most requests that may wait for a connection.
  max_pending_requests: Limit? & api.keeps_zero & api.since("1.7.7")
  ## The most requests under way at one time.
  max_concurrent_requests: Limit? & api.keeps_zero & api.since("1.7.7")

  assert rules.is_set(name)
  else services.invalid_gateway("is required for a service behind a gateway") at name
}

let needs_http = fn(clause) => services.invalid_gateway(
  "\(clause) on a TCP listener, which cannot tell requests apart",
  help = "set the listener's `protocol` to \"http\", \"http2\" or \"grpc\""
)

let Listener = {
  ## The port to listen on.
  port: Int & >= 1 & late(<= 65535) & api.names_block
  ## What the listener speaks.
  protocol: "tcp" | "http" | "http2" | "grpc" | "" ?= "tcp"
  ## The services to route to, by name.
  service: Map(Service) & api.key("Services")

  service.[key].name ?= key

  assert len(service) > 0 else services.invalid_gateway("must hold at least one service") at service
  for s in service {
    if protocol == "tcp" || protocol == "" {
      assert s.name != "*" else needs_http("must not be \"*\"") at s.name
      assert len(s.hosts) == 0 else needs_http("must be empty") at s.hosts
    } else {
      assert s.name != "*" || len(s.hosts) == 0
      else services.invalid_gateway("must be empty for the service \"*\"") at s.hosts
    }
  }
}

{
  ## The ports to listen on, each under a key of your choosing.
  listener: Map(Listener) & api.key("Listeners")
  ## TLS for all the listeners.
  tls: Tls? & api.key("TLS")

  assert len(listener) > 0
  else services.invalid_gateway("must hold at least one listener") at listener
}
