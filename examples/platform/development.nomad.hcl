job "shop" {
  constraint {
    attribute = "${attr.kernel.name}"
    value     = "linux"
  }
  update {
    max_parallel = 1
    auto_revert  = true
  }

  group "storefront" {
    count = 1
    network {
      mode = "bridge"
      port "http" { to = 8080 }
    }
    service {
      name = "storefront"
      port = "http"
      tags = ["traefik.http.routers.storefront.rule=Host(`shop.localhost`)", "logged"]
      check {
        name     = "ready"
        type     = "http"
        path     = "/healthz"
        interval = "10s"
        timeout  = "2s"
      }
    }
    task "app" {
      driver = "docker"
      config {
        image = "shop/storefront:2.4.0"
        ports = ["http"]
      }
      env {
        PORT      = 8080
        NODE      = "${node.unique.name}"
        LOG_LEVEL = "debug"
      }
      resources {
        memory     = 128
        memory_max = 256
      }
      template {
        destination = "secrets/app.env"
        env         = true
        data        = <<-EOT
          {{ with nomadVar "nomad/jobs/shop/storefront" }}DB_URL={{ .db_url }}{{ end }}
        EOT
      }
    }
  }

  group "cart-api" {
    count = 1
    network {
      mode = "bridge"
      port "http" { to = 9000 }
    }
    service {
      name = "cart-api"
      port = "http"
      tags = ["logged"]
      check {
        name     = "ready"
        type     = "http"
        path     = "/healthz"
        interval = "10s"
        timeout  = "2s"
      }
    }
    task "app" {
      driver = "docker"
      config {
        image = "shop/cart:2.4.0"
        ports = ["http"]
      }
      env {
        PORT      = 9000
        NODE      = "${node.unique.name}"
        LOG_LEVEL = "debug"
      }
      resources {
        memory     = 128
        memory_max = 256
      }
      template {
        destination = "secrets/app.env"
        env         = true
        data        = <<-EOT
          {{ with nomadVar "nomad/jobs/shop/cart-api" }}DB_URL={{ .db_url }}{{ end }}
        EOT
      }
    }
  }
}
