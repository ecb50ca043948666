job "service" {
  update {}
  migrate {}
  reschedule {}
  ui {}
  constraint {
    attribute = "${node.class}"
    value     = "big"
  }
  affinity {
    attribute = "${node.class}"
    value     = "big"
  }
  spread {
    attribute = "${node.datacenter}"
    target "dc1" {}
  }
  group "main" {
    update {}
    migrate {}
    reschedule {}
    restart {}
    disconnect {}
    ephemeral_disk {}
    consul {}
    scaling {
      max = 3
    }
    network {
      port "http" {}
      dns {}
      cni {}
    }
    volume "data" {
      type   = "host"
      source = "data"
    }
    service {
      port = "http"
      weights {}
      check_restart {}
      check {
        type     = "tcp"
        interval = "10s"
        timeout  = "2s"
      }
    }
    task "app" {
      driver = "custom"
      resources {
        device "gpu" {}
      }
      logs {}
      restart {}
      vault {}
      consul {}
      identity {}
      lifecycle {
        hook = "prestart"
      }
      service {}
      volume_mount {
        volume      = "data"
        destination = "/data"
      }
      csi_plugin {
        id   = "disks"
        type = "node"
      }
      artifact {
        source = "https://example.com/a.zip"
      }
      artifact {
        source = "https://example.com/b.txt"
        mode   = "file"
      }
      template {
        destination = "local/plain"
        data        = "a"
      }
      template {
        destination = "local/signal"
        data        = "a"
        change_mode = "signal"
      }
      template {
        destination = "local/script"
        data        = "a"
        change_mode = "script"
        change_script {
          command = "/bin/reload"
        }
        wait {}
      }
    }
  }
  group "sidecar" {
    network {
      mode = "bridge"
    }
    service {
      name = "plain"
      port = 80
      connect {
        sidecar_service {}
      }
    }
    service {
      name = "tuned"
      port = 81
      connect {
        sidecar_task {}
        sidecar_service {
          proxy {
            expose {}
            upstreams {
              destination_name = "db"
              mesh_gateway {}
            }
          }
        }
      }
    }
    task "app" {
      driver = "custom"
    }
  }
  group "transparent" {
    network {
      mode = "bridge"
    }
    service {
      name = "app"
      port = 80
      connect {
        sidecar_service {
          proxy {
            transparent_proxy {}
          }
        }
      }
    }
    task "app" {
      driver = "custom"
    }
  }
  group "gateway" {
    network {
      mode = "bridge"
      port "wan" {}
    }
    service {
      name = "edge"
      port = "wan"
      connect {
        gateway {
          mesh {}
          proxy {}
        }
      }
    }
  }
}
