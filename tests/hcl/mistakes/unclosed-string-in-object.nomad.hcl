job "shop" {
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
      env = {
        A = "1"
        B = "2
      }
    }
  }
}
