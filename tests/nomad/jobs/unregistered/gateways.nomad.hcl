job "gateways" {
  group "ingress" {
    network {
      mode = "bridge"
    }
    service {
      name = "way-in"
      connect {
        gateway {
          ingress {
            tls {
              enabled         = true
              tls_min_version = "TLSv1_2"
              tls_max_version = "TLSv1_3"
              cipher_suites   = ["TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"]
              sds {
                cluster_name  = "certificates"
                cert_resource = "shop"
              }
            }
            listener {
              port = 5432
              service {
                name = "db"
              }
            }
            listener {
              port     = 8080
              protocol = "http"
              service {
                name  = "shop"
                hosts = ["shop.example.com"]
                tls {
                  sds {
                    cluster_name  = "certificates"
                    cert_resource = "front"
                  }
                }
                request_headers {
                  add {
                    X-Via = "gateway"
                  }
                  set {
                    X-Zone = "eu"
                  }
                  remove = ["Cookie"]
                }
                response_headers {
                  remove = ["Server"]
                }
                max_connections         = 100
                max_pending_requests    = 20
                max_concurrent_requests = 50
              }
            }
          }
        }
      }
    }
  }
  group "terminating" {
    network {
      mode = "bridge"
    }
    service {
      name = "way-out"
      connect {
        gateway {
          terminating {
            service {
              name = "mail"
            }
            service {
              name      = "bank"
              ca_file   = "/certs/ca.pem"
              cert_file = "/certs/shop.pem"
              key_file  = "/certs/shop.key"
              sni       = "bank.example.com"
            }
          }
        }
      }
    }
  }
}
