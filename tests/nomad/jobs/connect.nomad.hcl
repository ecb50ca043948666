job "connect" {
  group "sidecar" {
    network {
      mode = "bridge"
      port "metrics" {}
      port "probe" {}
    }
    volume "certs" {
      type   = "host"
      source = "certs"
    }
    service {
      name = "shop"
      port = 8080
      check {
        name     = "ready"
        type     = "http"
        path     = "/ready"
        port     = "probe"
        expose   = true
        interval = "10s"
        timeout  = "2s"
      }
      connect {
        sidecar_service {
          port = "envoy"
          tags = ["proxy"]
          meta {
            role = "sidecar"
          }
          disable_default_tcp_check = true
          proxy {
            local_service_address = "127.0.0.2"
            local_service_port    = 8081
            config {
              protocol = "http"
              limits {
                connections = 10
              }
            }
            expose {
              path {
                path            = "/live"
                local_path_port = 8080
                listener_port   = "metrics"
              }
              path {
                path            = "/metrics"
                protocol        = "http2"
                local_path_port = 9102
                listener_port   = "metrics"
              }
            }
            upstreams {
              destination_name = "cart"
              local_bind_port  = 9000
            }
            upstreams {
              destination_name      = "stock"
              destination_type      = "prepared_query"
              destination_namespace = "depot"
              destination_partition = "retail"
              destination_peer      = "europe"
              datacenter            = "dc2"
              local_bind_address    = "127.0.0.3"
              local_bind_port       = 9000
              mesh_gateway {
                mode = "remote"
              }
              config {
                connect_timeout_ms = 500
              }
            }
            upstreams {
              destination_name       = "db"
              local_bind_socket_path = "/alloc/db.sock"
              local_bind_socket_mode = "0660"
            }
          }
        }
        sidecar_task {
          name   = "envoy"
          driver = "podman"
          user   = "envoy"
          config {
            image = "envoy:1"
            labels {
              role = "proxy"
            }
          }
          env {
            LEVEL = "debug"
          }
          meta {
            role = "proxy"
          }
          resources {
            cpu    = 50
            memory = 64
          }
          logs {
            max_files = 2
          }
          volume_mount {
            volume      = "certs"
            destination = "/certs"
          }
          identity {
            name = "mesh"
            aud  = ["consul.io"]
            ttl  = "1h"
          }
          identity {
            env = true
          }
          kill_signal    = "SIGQUIT"
          kill_timeout   = "20s"
          shutdown_delay = "7s"
        }
      }
    }
    task "app" {
      driver = "custom"
      service {
        name = "stats"
        port = "envoy"
      }
    }
  }
  group "transparent" {
    network {
      mode = "bridge"
      port "admin" {
        static = 9901
      }
    }
    service {
      name = "cart"
      port = 8080
      connect {
        sidecar_service {
          proxy {
            transparent_proxy {
              uid                    = 101
              outbound_port          = 15002
              exclude_inbound_ports  = ["admin", 22]
              exclude_outbound_ports = [25]
              exclude_outbound_cidrs = ["10.0.0.0/8", "2001:db8::/32"]
              exclude_uids           = ["0", 1000]
              no_dns                 = true
            }
          }
        }
      }
    }
    task "app" {
      driver = "custom"
      service {
        name = "stats"
        port = "connect-proxy-cart"
      }
    }
  }
  group "native" {
    network {
      port "http" {}
    }
    service {
      name = "stock"
      port = "http"
      connect {
        native = true
      }
    }
    task "app" {
      driver = "custom"
    }
  }
  group "gateway" {
    network {
      mode = "host"
      port "wan" {}
    }
    service {
      name = "edge"
      port = "wan"
      connect {
        gateway {
          mesh {}
          proxy {
            connect_timeout                     = "2s"
            envoy_gateway_bind_tagged_addresses = true
            envoy_gateway_no_default_bind       = true
            envoy_dns_discovery_type            = "STRICT_DNS"
            envoy_gateway_bind_addresses "wan" {
              address = "0.0.0.0"
              port    = -1
            }
            envoy_gateway_bind_addresses "lan" {
              address = "10.0.0.1"
              port    = 8443
            }
            config {
              protocol = "tcp"
            }
          }
        }
      }
    }
  }
}
