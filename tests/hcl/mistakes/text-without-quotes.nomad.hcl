job "shop" {
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
      kill_timeout = 10s
    }
  }
}
