variable "p" { default = 8080 }
job "a" {
  type = "batch"
  periodic {
    cron             = "@daily" # nightly
    prohibit_overlap = true
  }

  group "g" {
    count = 1
    max_client_disconnect = "1h"
    prevent_reschedule_on_lost = true

    # The web task.
    task "web" {
      driver = "docker"
      config {
        image = "a:1"

        port_map {
          http = var.p
        }
      }
      logs { enabled = true }
      resources {
        cpu  = 100
        disk = 300
        network {
          mbits = 10 # plenty
          port "http" {}
          port "admin" {
            static = 9000
          }
        }
      }
    }
    task "db" {
      driver = "docker"
      config { image = "b:1" }
      resources {
        network {
          port "db" {}
        }
      }
    }
  }
}
