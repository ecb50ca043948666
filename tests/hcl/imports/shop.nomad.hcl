# The shop.
variable "tag" {
  description = "The tag of the image to run, which the pipeline sets to the commit that it has built, and which people leave alone."
  type        = string
  default     = "1.0" // until the next release
}

locals {
  # Ports by label.
  ports = { admin = 9000, http = 8080 }
}

job "shop" { # trailing
  /* The only
     group. */
  group "web" {
    count = "2"
    network {
      dynamic "port" {
        for_each = local.ports
        labels   = [port.key]
        content { to = port.value }
      }
    }

    task "app" {
      driver = "docker"
      config {
        image = "shop:${var.tag}"
        args = [
          "--port", # which one
          "${NOMAD_PORT_http}",
          # no more
        ]
      }
      template {
        destination = "local/run"
        data        = <<-END
          echo $${HOME} # not a comment
            ${var.tag}
        END
      }
      # last in the task
    }
  }
}
# last in the file
