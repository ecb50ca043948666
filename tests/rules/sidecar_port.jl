job.shop.group.web = {
  network = { mode = "bridge", port.admin.static = 9000 }
  service.web = { port = 8080, connect.sidecar_service.port = "admin" }
  task.app = { driver = "docker", config.image = "shop:1" }
}
