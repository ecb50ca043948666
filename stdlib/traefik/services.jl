let is = import "values.jl"

let Listener = {
  ## The port to connect to. Left out, it is the service's.
  port: is.Port
}

let HttpServer = {
  ## `http`, `https` or `h2c`.
  scheme: is.Text
  ## The whole address, in place of `scheme` and `port`. Since Traefik 3.
  url: is.Text
  ## Whether to keep the path of `url`. Since Traefik 3.
  preservepath: is.Flag
  ## This instance's share of the requests. Since Traefik 3.
  weight: is.Whole
} & Listener

let TcpServer = {
  ## Whether to connect with TLS. Since Traefik 3.
  tls: is.Flag
} & Listener

let Cookie = {
  ## The cookie's name.
  name: is.Text
  ## Whether it is sent only over HTTPS.
  secure: is.Flag
  ## Whether it is hidden from scripts.
  httponly: is.Flag
  ## When other sites may send it.
  samesite: is.choice(["none", "lax", "strict"])
  ## Its life in seconds. Since Traefik 3.
  maxage: is.Whole
  ## The path that it is for. Since Traefik 3.
  path: is.Text
  ## The host that it is for. Since Traefik 3.
  domain: is.Text
}

let Sticky = {
  ## The cookie that remembers the instance.
  cookie: is.switch(Cookie)
}

let Probe = {
  ## The port to ask, if it is not the server's.
  port: is.Whole
  ## The time between checks.
  interval: is.Time
  ## The same while the instance is down. Since Traefik 3.
  unhealthyinterval: is.Time
  ## How long to wait for an answer.
  timeout: is.Time
}

let HttpCheck = {
  ## The path to ask for.
  path: is.Text
  ## The scheme to use, if it is not the server's.
  scheme: is.Text
  ## The kind of check. Since Traefik 3.
  mode: is.choice(["http", "grpc"])
  ## The request's method.
  method: is.Text
  ## The request's `Host` header.
  hostname: is.Text
  ## Its other headers.
  headers: is.Pairs
  ## Whether to follow redirects.
  followredirects: is.Flag
  ## The status of a healthy answer. Since Traefik 3.
  status: is.Whole
} & Probe

let TcpCheck = {
  ## What to send.
  send: is.Text
  ## A healthy answer.
  expect: is.Text
} & Probe

let PassiveCheck = {
  ## The time over which failures are counted.
  failurewindow: is.Time
  ## How many take the instance out.
  maxfailedattempts: is.Whole
}

let Forwarding = {
  ## How often to pass on what has come of a response.
  flushinterval: is.Time
}

let ProxyProtocol = {
  ## 1 or 2.
  version: is.Whole
}

let HttpBalancer = {
  ## How to connect to this instance.
  server: HttpServer?
  ## How to choose an instance. Since Traefik 3.
  strategy: is.choice(["wrr", "p2c", "hrw", "leasttime"])
  ## Keeps a client with one instance.
  sticky: is.switch(Sticky)
  ## Traefik's own check of each instance.
  healthcheck: HttpCheck?
  ## Takes out an instance whose requests fail. Since Traefik 3.
  passivehealthcheck: PassiveCheck?
  ## Whether the instance gets the client's `Host` header.
  passhostheader: is.Flag
  ## How responses are passed on.
  responseforwarding: Forwarding?
  ## The transport to connect with, which another provider defines.
  serverstransport: is.Reference
}

let TcpBalancer = {
  ## How to connect to this instance.
  server: TcpServer?
  ## Traefik's own check of each instance. Since Traefik 3.
  healthcheck: is.switch(TcpCheck)
  ## Tells the instance the client's address. Deprecated in Traefik 3.
  proxyprotocol: is.switch(ProxyProtocol)
  ## The milliseconds that a half-closed connection stays open. Deprecated in Traefik 3.
  terminationdelay: is.Whole
  ## The transport to connect with, which another provider defines. Since Traefik 3.
  serverstransport: is.Reference
}

let UdpBalancer = {
  ## How to reach this instance.
  server: Listener?
}

Http = {
  ## Shares requests among the instances.
  loadbalancer: HttpBalancer?
  ## Middlewares for every request to this service. Since Traefik 3.
  middlewares: is.References
}

Tcp = {
  ## Shares connections among the instances.
  loadbalancer: TcpBalancer?
}

Udp = {
  ## Shares sessions among the instances.
  loadbalancer: UdpBalancer?
}
