# A job that stayed in HCL. The environments and the policy apply to it as to the others.

variable "postgres_memory" {
  type    = number
  default = 512
}

job "postgres" {
  group "db" {
    network {
      port "db" { to = 5432 }
    }

    service {
      name     = "postgres"
      provider = "nomad"
      port     = "db"
    }

    volume "data" {
      type   = "host"
      source = "postgres"
    }

    task "postgres" {
      driver = "docker"

      config {
        image = "postgres:17.2"
        ports = ["db"]
      }

      volume_mount {
        volume      = "data"
        destination = "/var/lib/postgresql/data"
      }

      template {
        destination = "secrets/db.env"
        env         = true
        data        = <<-EOT
          {{ with nomadVar "nomad/jobs/postgres" }}POSTGRES_PASSWORD={{ .password | toJSON }}{{ end }}
        EOT
      }

      resources {
        memory = var.postgres_memory
      }
    }
  }
}
