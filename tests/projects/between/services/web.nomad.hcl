job "web" {
  group "main" {
    network {
      mode = "bridge"
    }
    service {
      name = "web"
      port = "8080"
      connect {
        sidecar_service {
          proxy {
            upstreams {
              destination_name = "mailer"
              local_bind_port  = 9000
            }
          }
        }
      }
    }
    task "app" {
      driver = "docker"
      config {
        image = "app:1"
      }
    }
  }
}
