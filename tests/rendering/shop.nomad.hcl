job "shop" {
  vault {}
  group "web" {
    network {
      port "http" {}
    }
    task "app" {
      driver = "docker"
      config { image = "shop:1.0" }
      template {
        destination = "${NOMAD_SECRETS_DIR}/env"
        env         = true
        data        = <<-EOT
          {{ with nomadVar "nomad/jobs/shop" }}USER={{ .user }}
          PASSWORD={{ .password | toJSON }}{{ end }}
          TOKEN={{ (secret "kv/data/shop").Data.data.token }}
        EOT
      }
      template {
        destination = "local/app.conf"
        data        = <<-EOT
          listen {{ env "NOMAD_PORT_http" }} in {{ env "node.datacenter" }}
          {{ range nomadService "db" }}server {{ .Address }}:{{ .Port }}{{ end }}
          {{ if keyExists "shop/beta" }}beta{{ else }}limit {{ key "shop/limit" | parseInt | add 1 }}{{ end }}
        EOT
      }
    }
    task "clock" {
      driver = "docker"
      config { image = "clock:1.0" }
      template {
        destination = "../alloc/started"
        data        = "{{ timestamp }}\n"
      }
      template {
        destination = "local/copy"
        source      = "local/original"
      }
    }
  }
}
