variable "app" {
  type    = object({ image = optional(string, "a:1") })
  default = {}
}

job "shop" {
  task "app" {
    driver = "docker"
    config {
      image = var.app.image
    }
  }
}
