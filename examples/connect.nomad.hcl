job "orders" {
  group "api" {
    network {
      mode = "bridge"
    }
    service {
      name = "orders-api"
      port = "9001"
      connect {
        sidecar_service {}
      }
    }
    task "app" {
      driver = "docker"
      config {
        image = "example/orders-api:1.8.0"
      }
      vault {
        role = "orders-api"
      }
      template {
        destination = "secrets/app.env"
        env         = true
        data        = <<-EOT
          {{ with secret "kv/data/orders-api" }}
          DB_PASSWORD={{ .Data.data.value | toJSON }}
          {{ end }}
        EOT
      }
    }
  }

  group "frontend" {
    network {
      mode = "bridge"
      port "http" { to = 8080 }
    }
    service {
      name = "orders-frontend"
      port = "8080"
      connect {
        sidecar_service {
          proxy {
            upstreams {
              destination_name = "orders-api"
              local_bind_port  = 5000
            }
          }
        }
      }
    }
    task "app" {
      driver = "docker"
      config {
        image = "example/orders-frontend:1.8.0"
      }
      env {
        API_URL = "http://127.0.0.1:5000"
      }
      vault {
        role = "orders-frontend"
      }
      template {
        destination = "secrets/app.env"
        env         = true
        data        = <<-EOT
          {{ with secret "kv/data/orders-frontend" }}
          SESSION_KEY={{ .Data.data.value | toJSON }}
          {{ end }}
        EOT
      }
    }
  }
}
