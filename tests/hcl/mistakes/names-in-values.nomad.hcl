# jobc check --error-format short --var-file support/names.vars.hcl
variables {
  tag  = "1"
  name = "a"
  host = "a"
  port = 1
}

variable "image" {
  default = nginx
}

job "a" {
  group "g" {
    task "t" {
      driver = "docker"
      config {
        image = "${var.image}:${var.tag}"
      }
    }
  }
}
