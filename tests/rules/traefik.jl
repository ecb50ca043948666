# Tags for Traefik. Each line in a list has one mistake, unless a comment says otherwise.

job.shop.group.web = {
  network.port.http = {}
  task.app.driver = "custom"
  service.*.port = "http"

  service.ignored.tags = [
    "treafik.enable=true"
    "Traefik.http.routers.a.priority=1"
    "traefik.enabled=true"
    "traefik.routers.b.priority=1"
    "traefik.http.routers.c.tls: true"
    "traefik.http.routers.d.tls"
    "traefik.http.routers.rule=Host(`a`)"
    "traefik.http.routers.e.tls.domains.main=a"
    "traefik.http.routers.f.entrypoints[0]=web"
    "traefik.http.serverstransports.g.insecureskipverify=true"
    "traefik.frontend.rule=Host:a"
  ]
  service.keys.tags = [
    "traefik.https.routers.a.priority=1"
    "traefik.http.routers.b.entrypoint=web"
    "traefik.http.routers.c.example.com.priority=1"
    "traefik.http.routers.d.certresolver=acme"
    "traefik.http.routers.e.tls.entrypoints=web"
    "traefik.http.services.f.port=80"
    "traefik.http.middlewares.g.stripprefix=/a"
    "traefik.http.middlewares.stripprefix.prefixes=/a"
    "traefik.http.routers..priority=1"
    "traefik.udp.routers.h.rule=HostSNI(`*`)"
  ]
  service.values.tags = [
    "traefik.enable=True"
    "traefik.http.routers.a.priority=high"
    "traefik.http.routers.a.tls=acme"
    "traefik.http.routers.a.middlewares=login zip"
    "traefik.http.middlewares.b.ratelimit.period=1d"
    "traefik.http.middlewares.c.ipallowlist.sourcerange=lan"
    "traefik.http.services.d.loadbalancer.passhostheader=yes"
    "traefik.http.services.d.loadbalancer.server.port=http"
    "traefik.http.services.d.loadbalancer.sticky.cookie.samesite=strikt"
  ]
  service.rules.canary_tags = [
    "traefik.http.routers.a.rule=Host('a')"
    "traefik.http.routers.b.rule=Host(a.example.com)"
    "traefik.http.routers.c.rule=\"Host(`a`)\""
    "traefik.http.routers.d.rule=Host:a;PathPrefix:/b"
    "traefik.http.routers.e.rule=Host(`a`) & Path(`/`)"
    "traefik.http.routers.f.rule=(Host(`a`)"
    "traefik.http.routers.g.rule=Host(`a`) ||"
    "traefik.http.routers.h.rule=pathPrefix(`/a`)"
    "traefik.http.routers.i.rule=HostSNI(`a`)"
    "traefik.http.routers.j.rule=PathPrefix(`a`)"
    "traefik.http.routers.k.rule=Host(`https://a`)"
    "traefik.http.routers.l.rule=Host(`a`, `b`) && PathRegexp(`^/`)"
    "traefik.http.routers.m.rule=HostRegexp(\"a\\.b\")"
  ]
  service.together.tags = [
    "traefik.http.routers.a.service=one" # The two lines disagree.
    "traefik.http.routers.a.service=two"
    "traefik.http.routers.a.tls=false" # So do these.
    "traefik.http.routers.a.tls.options=modern"
    "traefik.http.routers.a.rule=Host(`a`, `b`)" # And these.
    "traefik.http.routers.a.rulesyntax=v3"
    "traefik.http.middlewares.b.compress=true" # And these.
    "traefik.http.middlewares.b.retry.attempts=2"
    "traefik.http.services.one.loadbalancer.server.url=http://a" # And these.
    "traefik.http.services.one.loadbalancer.server.port=80"
    "traefik.http.services.two.loadbalancer.server.port=81" # Leaves the next line in doubt.
    "traefik.http.routers.c.priority=1"
    "traefik.tcp.routers.d.rule=HostSNI(`a`)"
    "traefik.tcp.routers.e.entrypoints=raw"
  ]
  service.typed.tags = traefik.tags({
    http.routers.a.priority = 1 # This line is right.
    http.routers.a.rule = "Host(a)"
  })
}

job.portless.group.web = {
  task.app.driver = "custom"
  task.app.service.shop.tags = ["traefik.enable=true"]
}

job.mesh.group.web = {
  network.mode = "bridge"
  task.app.driver = "custom"
  service.shop.port = 8080
  service.shop.connect.sidecar_service.tags = ["traefik.consulcatalog.conect=true"]
}

# A secret is masked, and the rest of its tag with it.
let hash: Secret = "hunter2"
job.secret.group.web = {
  network.port.http = {}
  task.app.driver = "custom"
  service.shop.port = "http"
  service.shop.tags = [
    "traefik.http.middlewares.a.basicauth.users=admin:\(hash)" # This line is right.
    "traefik.http.middlewares.a.basicauth.user=admin:\(hash)"
    "traefik.http.routers.a.rule=Header(`Key`, `\(hash)`) && HostSNI(`a`)"
  ]
}

# Nothing here is a mistake.
job.right.group.web = {
  network.port.http = {}
  task.app.driver = "custom"
  service.off.tags = ["traefik.enable=false"]
  service.shop.port = "http"
  service.shop.tags = [
    "traefik"
    "traefik.tags=public"
    "traefik.docker.network=web"
    "traefik2.enable=true"
    "traefik-lan.http.routers.a.priority=1"
    "traffic.class=web"
    "traefik.HTTP.Routers.${node.datacenter}.Rule = Host(`${node.unique.name}`)"
    "traefik.http.routers.a.rule=${node.class} && Path(`/`)"
    "traefik.http.routers.a.${node.class}=1"
    "traefik.http.routers.a.priority=${node.class}"
    "traefik.http.middlewares.b.plugin.stamp.paths[0].prefix=/a"
    "traefik.tls.stores.default.defaultgeneratedcert.domain.main=example.com"
  ]
}

# A tag whose input has no value leaves the others checked.
var.host: String
job.open.group.web = {
  task.app.driver = "custom"
  service.shop.tags = [
    "traefik.enable=true"
    "traefik.http.routers.a.rule=Host(`\(var.host)`)"
    "traefik.http.routers.a.tsl=true"
  ]
}
