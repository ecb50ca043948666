# jobc check --error-format short --nomad 2.0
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
