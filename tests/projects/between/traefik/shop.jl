job.shop = {
  group.main = {
    network.port.http = {}
    service.shop = { provider = "nomad", port = "http" }
    service.shop.tags = [
      "traefik.http.routers.web.rule=Path(`/shop`)"
      "traefik.http.routers.cart.middlewares=sqeeze,login,sso@file"
      "traefik.http.routers.cart.tls.certresolver=letsencrypt"
    ]
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
