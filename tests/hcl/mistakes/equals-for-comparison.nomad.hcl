variable "n" { default = 1 }

job "shop" {
  group "web" {
    count = var.n = 1 ? 2 : 3
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
    }
  }
}
