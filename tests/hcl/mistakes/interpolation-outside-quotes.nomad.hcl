variable "n" { default = 1 }

job "shop" {
  group "web" {
    count = ${var.n}
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
    }
  }
}
