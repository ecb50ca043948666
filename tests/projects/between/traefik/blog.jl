job.blog = {
  group.main = {
    network.port.http = {}
    service.blog = { provider = "nomad", port = "http" }
    service.blog.tags = [
      "traefik.http.routers.web.rule=Path(`/blog`)"
      "traefik.http.routers.web.tls.certresolver=acme"
      "traefik.http.middlewares.squeeze.compress=true"
    ]
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
