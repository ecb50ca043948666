let api = import "../api.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"

let Service = {
  ## The service outside the mesh. Its key by default.
  name: String?
  ## The authority to check the service's certificate against. With it, the gateway speaks TLS.
  ca_file: String? & api.key("CAFile")
  ## The certificate that the gateway shows to the service.
  cert_file: String?
  ## The private key of `cert_file`.
  key_file: String?
  ## The host name to ask for in the TLS handshake.
  sni: String? & api.key("SNI")

  assert rules.is_set(name)
  else services.invalid_gateway("is required for a service behind a gateway") at name
  assert rules.is_set(key_file) || !rules.is_set(cert_file)
  else services.invalid_gateway("is required beside `cert_file`") at key_file
  assert rules.is_set(cert_file) || !rules.is_set(key_file)
  else services.invalid_gateway("is required beside `key_file`") at cert_file
  assert rules.is_set(ca_file)
    || !(rules.is_set(cert_file) || rules.is_set(key_file) || rules.is_set(sni))
  else services.invalid_gateway("is required beside `cert_file`, `key_file` or `sni`") at ca_file
}

{
  ## The services that the gateway stands for, by name.
  service: Map(Service) & api.key("Services")

  service.[key].name ?= key

  assert len(service) > 0 else services.invalid_gateway("must hold at least one service") at service
}
