job "postgres" {
  group "db" {
    count = 1
    volume "data" {
      type            = "csi"
      source          = "postgres"
      access_mode     = "single-node-writer"
      attachment_mode = "file-system"
      mount_options {
        fs_type     = "ext4"
        mount_flags = ["noatime"]
      }
    }
    network {
      port "db" { to = 5432 }
    }
    service {
      name     = "postgres"
      provider = "nomad"
      port     = "db"
      check {
        name     = "listening"
        type     = "tcp"
        interval = "10s"
        timeout  = "2s"
      }
    }
    task "postgres" {
      driver       = "docker"
      kill_signal  = "SIGINT"
      kill_timeout = "30s"
      config {
        image = "postgres:17.2"
        ports = ["db"]
        args  = ["-c", "shared_buffers=512MB"]
      }
      resources {
        cpu    = 1000
        memory = 2048
      }
      volume_mount {
        volume      = "data"
        destination = "/srv/postgres"
      }
      env {
        PGDATA = "/srv/postgres/data"
      }
      template {
        destination = "secrets/db.env"
        env         = true
        data        = <<-EOT
          {{ with nomadVar "nomad/jobs/postgres" }}
          POSTGRES_PASSWORD={{ .password.Value | toJSON }}
          {{ end }}
        EOT
      }
    }
  }
}
