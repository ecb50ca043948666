job "inherited" {
  update {
    max_parallel = 3
    auto_revert  = true
    health_check = "task_states"
  }
  migrate {
    max_parallel     = 2
    min_healthy_time = "20s"
  }
  reschedule {
    delay     = "1m"
    max_delay = "2h"
  }
  vault {
    role = "job"
    env  = false
  }
  secret "shared" {
    provider = "nomad"
    path     = "shared"
  }
  group "plain" {
    task "app" {
      driver = "custom"
    }
  }
  group "own" {
    update {
      canary = 1
    }
    migrate {
      healthy_deadline = "7m"
    }
    reschedule {
      delay_function = "fibonacci"
    }
    restart {
      attempts = 5
      mode     = "delay"
    }
    vault {
      role = "group"
    }
    secret "team" {
      provider = "nomad"
      path     = "team"
    }
    network {
      port "http" {}
    }
    service {
      name      = "web"
      port      = "http"
      on_update = "ignore_warnings"
      check_restart {
        limit           = 3
        grace           = "30s"
        ignore_warnings = true
      }
      check {
        name     = "plain"
        type     = "tcp"
        interval = "10s"
        timeout  = "2s"
      }
      check {
        name     = "own"
        type     = "tcp"
        interval = "10s"
        timeout  = "2s"
        check_restart {
          limit = 5
        }
      }
    }
    task "plain" {
      driver = "custom"
    }
    task "own" {
      driver = "custom"
      restart {
        delay = "1s"
      }
      vault {
        role = "task"
      }
    }
  }
  group "secretive" {
    task "app" {
      driver = "custom"
      secret "private" {
        provider = "nomad"
        path     = "private"
      }
    }
  }
  group "scaled" {
    scaling {
      min = 2
      max = 5
    }
    task "app" {
      driver = "custom"
      resources {
        cores = 2
      }
    }
  }
  group "counted" {
    count = 3
    scaling {
      max = 5
    }
    task "app" {
      driver = "custom"
    }
  }
}
