job "drivers" {
  group "main" {
    network {
      port "http" {}
    }
    task "docker" {
      driver = "docker"
      config {
        image              = "shop:1"
        args               = ["--port", 8080, "${NOMAD_PORT_http}"]
        ports              = ["http"]
        entrypoint         = []
        force_pull         = "true"
        shm_size           = 1024
        image_pull_timeout = "10m"
        labels             = { "com.example.team" = "shop" }
        sysctl             = ({ "net.core.somaxconn" = "1024" })
        logging {
          type = "json-file"
          config { max-size = "10m" }
        }
        mount {
          type   = "tmpfs"
          target = "/tmp"
          tmpfs_options { size = 100000 }
        }
        mounts = [{ type = "bind", source = "local", target = "/a", bind_options = { propagation = "rshared" } }]
        devices { host_path = "/dev/a" }
        devices {
          host_path          = "/dev/b"
          cgroup_permissions = "r"
        }
      }
    }
    task "podman" {
      driver = "podman"
      config {
        image = "shop:1"
        ports = ["http"]
        auth {
          username   = "shop"
          tls_verify = false
        }
      }
    }
    task "exec" {
      driver = "exec"
      config {
        command  = "/bin/app"
        pid_mode = "host"
      }
    }
    task "raw" {
      driver = "raw_exec"
      config {
        command       = "/bin/app"
        oom_score_adj = "${NOMAD_ALLOC_INDEX}"
      }
    }
    task "java" {
      driver = "java"
      config {
        jar_path    = "local/app.jar"
        jvm_options = ["-Xmx1g"]
      }
    }
    task "qemu" {
      driver = "qemu"
      config {
        image_path = "local/disk.img"
        port_map { http = 80 }
      }
    }
    task "other" {
      driver = "custom"
      config {
        anything = 1.5
        outer "inner" { deep = true }
      }
    }
  }
}
