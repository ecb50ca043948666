variable "copies" {
  type    = number
  default = 2
}

locals {
  count = var.copies * 2
}

job "shop" {
  group "web" {
    count = local.count
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
    }
  }
}
