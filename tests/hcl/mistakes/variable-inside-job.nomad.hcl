job "shop" {
  variable "n" {
    default = 1
  }
  group "web" {
    count = var.n
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
    }
  }
}
