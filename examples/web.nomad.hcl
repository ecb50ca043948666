job "web" {
  spread {
    attribute = "${node.datacenter}"
    weight    = 100
  }
  update {
    canary           = 1
    max_parallel     = 2
    min_healthy_time = "30s"
    healthy_deadline = "3m"
    auto_revert      = true
  }
  group "web" {
    count          = 4
    shutdown_delay = "10s"
    network {
      port "http" { to = 8080 }
    }
    service {
      name        = "web"
      provider    = "nomad"
      port        = "http"
      canary_tags = ["traefik.http.routers.canary.rule=Host(`canary.example.com`)"]
      tags        = ["traefik.http.routers.web.rule=Host(`www.example.com`)"]
      check {
        name     = "ready"
        type     = "http"
        path     = "/healthz"
        interval = "10s"
        timeout  = "2s"
        check_restart {
          limit = 3
          grace = "30s"
        }
      }
    }
    task "server" {
      driver = "docker"
      config {
        image = "example/web:3.1.0"
        ports = ["http"]
      }
      env {
        VERSION = "3.1.0"
        PORT    = "${NOMAD_PORT_http}"
      }
      resources {
        cpu    = 500
        memory = 256
      }
    }
  }
}
