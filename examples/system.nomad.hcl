job "node-exporter" {
  type      = "system"
  node_pool = "all"
  priority  = 80
  constraint {
    attribute = "${attr.kernel.name}"
    value     = "linux"
  }
  group "exporter" {
    network {
      mode = "host"
      port "metrics" { static = 9100 }
    }
    volume "root" {
      type      = "host"
      source    = "root"
      read_only = true
    }
    service {
      name     = "node-exporter"
      provider = "nomad"
      port     = "metrics"
      check {
        name     = "alive"
        type     = "tcp"
        interval = "30s"
        timeout  = "2s"
      }
    }
    task "exporter" {
      driver = "docker"
      volume_mount {
        volume      = "root"
        destination = "/host"
        read_only   = true
      }
      config {
        image        = "prom/node-exporter:v1.8.2"
        network_mode = "host"
        args         = ["--path.rootfs=/host", "--collector.processes", "--collector.interrupts"]
      }
      resources {
        cpu    = 50
        memory = 64
      }
    }
  }
}
