# Connect's gateways. Each job has one mistake.

job.*.group.main.network.mode ?= "bridge"

job.no-role.group.main.service.edge.connect.gateway = {}
job.two-roles.group.main.service.edge.connect.gateway = {
  ingress.listener.db = { port = 5432, service.db = {} }
  terminating.service.bank = {}
}
job.network.group.main = {
  network.mode = "none"
  service.edge.connect.gateway.terminating.service.bank = {}
}
job.mesh-port.group.main.service.edge.connect.gateway.mesh = {}
job.discovery.group.main.service.edge.connect.gateway = {
  terminating.service.bank = {}
  proxy.envoy_dns_discovery_type = "STRICT"
}
job.bind.group.main.service.edge.connect.gateway = {
  terminating.service.bank = {}
  proxy.envoy_gateway_bind_addresses.lan = { address = "0.0.0.0", port = 0 }
}

job.no-listener.group.main.service.edge.connect.gateway.ingress = {}
job.no-service.group.main.service.edge.connect.gateway.ingress.listener.web.port = 80
job.no-port.group.main.service.edge.connect.gateway.ingress.listener.web.service.shop = {}
job.protocol.group.main.service.edge.connect.gateway.ingress.listener.web =
  { port = 80, protocol = "https", service.shop = {} }
job.unnamed.group.main.service.edge.connect.gateway.ingress.listener.web =
  { port = 80, service.shop.name = null }
job.tcp-wildcard.group.main.service.edge.connect.gateway.ingress.listener.web =
  { port = 80, service."*" = {} }
job.tcp-hosts.group.main.service.edge.connect.gateway.ingress.listener.web =
  { port = 80, service.shop.hosts = ["example.com"] }
job.wildcard-hosts.group.main.service.edge.connect.gateway.ingress.listener.web =
  { port = 80, protocol = "http", service."*".hosts = ["example.com"] }

job.no-linked.group.main.service.edge.connect.gateway.terminating = {}
job.linked-unnamed.group.main.service.edge.connect.gateway.terminating.service.bank.name = null
job.no-key.group.main.service.edge.connect.gateway.terminating.service.bank =
  { ca_file = "/ca.pem", cert_file = "/shop.pem" }
job.no-certificate.group.main.service.edge.connect.gateway.terminating.service.bank =
  { ca_file = "/ca.pem", key_file = "/shop.key" }
job.no-authority.group.main.service.edge.connect.gateway.terminating.service.bank.sni =
  "example.com"
