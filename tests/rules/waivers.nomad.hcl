job "a" {
  group "g" {
    count = 1 # jobc: ignore[ignored-mbits]
    network {
      mbits = 10 // jobc: ignore[ignored-mbits, ignored-iops]
    }
    task "waived" {
      driver = "docker"
      config { image = "a:1" }
      # jobc: ignore[denied-template-function]
      template {
        destination = "local/a"
        data        = <<EOT
{{ plugin "a" }}
EOT
      }
      template {
        destination = "local/b"
        data        = <<EOT
{{ plugin "b" }}
EOT
      }
      resources {
        iops = 1 # jobc: ignore[ignored-iosp]
      }
    }
  }
}
