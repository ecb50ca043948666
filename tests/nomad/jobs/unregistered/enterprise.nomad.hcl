job "enterprise" {
  multiregion {
    strategy {
      max_parallel = 1
      on_failure   = "fail_local"
    }
    region "west" {
      count       = 2
      datacenters = ["west-1"]
      node_pool   = "edge"
      meta {
        zone = "w"
      }
    }
    region "east" {
      count = 3
    }
  }
  group "main" {
    consul {
      cluster = "retail"
    }
    service {
      name    = "shop"
      cluster = "retail"
    }
    task "app" {
      driver = "custom"
      vault {
        namespace = "shop"
        cluster   = "retail"
      }
      resources {
        cores = 4
        device "gpu" {}
        numa {
          affinity = "require"
          devices  = ["gpu"]
        }
      }
      schedule {
        cron {
          start    = "0 30 9 * * MON-FRI"
          end      = "0 16"
          timezone = "Europe/Paris"
        }
      }
    }
  }
}
