let is = import "values.jl"

Domain = {
  ## The certificate's main name.
  main: is.Text
  ## Its other names.
  sans: is.Texts
}

let Tls = {
  ## The resolver that gets the certificate.
  certresolver: is.Reference
  ## The names to ask for. Left out, they are the rule's hosts.
  domains: List(Domain)?
  ## The name of a set of TLS options.
  options: is.Reference
}

let Passthrough = {
  ## Whether to pass the connection on still encrypted.
  passthrough: is.Flag
}

let Observability = {
  ## Whether to log its requests.
  accesslogs: is.Flag
  ## Whether to count them.
  metrics: is.Flag
  ## Whether to trace them.
  tracing: is.Flag
  ## How much a trace holds.
  traceverbosity: is.choice(["minimal", "detailed"])
}

Udp = {
  ## The entry points to listen on. Left out, they are Traefik's default ones.
  entrypoints: is.References
  ## Where to send the traffic. Left out, it is the only service of these tags.
  service: is.Reference
}

let Matching = {
  ## What it takes, such as ``Host(`example.com`) && PathPrefix(`/shop`)`` or, for TCP, ``HostSNI(`*`)``.
  rule: is.Text
  ## Which version's matchers the rule uses. Since Traefik 3.
  rulesyntax: is.choice(["v2", "v3", "default"])
  ## The highest wins among routers that match. Left out, it is the rule's length.
  priority: is.Whole
  ## The middlewares to go through, in order.
  middlewares: is.References
}

Http = Matching & Udp & {
  ## Takes only HTTPS.
  tls: is.switch(Tls)
  ## What is recorded of its requests. Since Traefik 3.
  observability: Observability?
}

Tcp = Matching & Udp & {
  ## Takes only TLS, which a rule needs in order to name a host.
  tls: is.switch(Passthrough & Tls)
}
