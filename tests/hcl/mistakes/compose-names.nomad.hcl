job "shop" {
  group "web" {
    replicas = 2
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
        working_dir = "/app"
        container_name = "shop"
      }
      environment { A = "1" }
      depends_on = ["db"]
    }
  }
}
