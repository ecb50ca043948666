# old.jl in other words: defaults stated, settings moved inwards, and another order.
job "shop" {
  datacenters = ["west", "east"]
  priority    = 50
  meta { team = "web" }
  group "back" {
    count = 1
    update { max_parallel = 2 }
    task "worker" {
      driver = "exec"
      config { command = "work" }
      meta { team = "data" }
      restart { attempts = 2 }
    }
  }
  group "front" {
    count = 3
    update { max_parallel = 2 }
    network {
      port "http" {}
    }
    service {
      name = "${JOB}"
      port = "http"
      tags = ["b", "a"]
    }
    task "app" {
      driver       = "docker"
      kill_timeout = "0.5m"
      config {
        labels { tier = "front" }
        args  = ["-a", "-b"]
        image = "shop:1"
      }
      template {
        destination = "local/app.conf"
        data        = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n"
      }
      template {
        destination = "local/other.conf"
        data        = "other"
      }
    }
  }
}
