job "report-nightly" {
  type = "batch"
  periodic {
    crons            = ["30 4 * * *"]
    time_zone        = "Europe/Berlin"
    prohibit_overlap = true
  }
  group "report" {
    restart {
      attempts = 1
      delay    = "30s"
      mode     = "fail"
    }
    reschedule {
      attempts = 1
      interval = "1h"
    }
    task "render" {
      driver = "docker"
      config {
        image = "example/reports:5.0.1"
        args  = ["--all-customers"]
      }
      resources {
        cpu    = 1000
        memory = 1024
      }
    }
  }
}
