job "service" {
  id          = "shop-eu"
  name        = "The shop"
  region      = "global"
  namespace   = "retail"
  node_pool   = "edge"
  datacenters = ["dc1", "eu-*"]
  priority    = 70
  all_at_once = true
  meta {
    owner  = "retail"
    tier   = 1
    public = true
  }
  constraint {
    attribute = "${attr.kernel.version}"
    operator  = "version"
    value     = ">= 5.4"
  }
  constraint {
    attribute = "${attr.cpu.numcores}"
    operator  = ">="
    value     = 4
  }
  constraint {
    operator = "distinct_hosts"
    value    = true
  }
  affinity {
    attribute = "${meta.rack}"
    operator  = "regexp"
    value     = "^r1"
    weight    = -30
  }
  spread {
    attribute = "${node.datacenter}"
    weight    = 80
    target "dc1" {
      percent = 60
    }
    target "eu-1" {
      percent = 40
    }
  }
  update {
    max_parallel      = 2
    health_check      = "manual"
    min_healthy_time  = "15s"
    healthy_deadline  = "1m30s"
    progress_deadline = "20m"
    stagger           = "45s"
    canary            = 1
    auto_promote      = true
    auto_revert       = true
  }
  migrate {
    max_parallel     = 3
    health_check     = "task_states"
    min_healthy_time = "500ms"
    healthy_deadline = "1.5h"
  }
  reschedule {
    attempts       = 4
    interval       = "2h"
    unlimited      = false
    delay          = "10s"
    delay_function = "fibonacci"
    max_delay      = "5m"
  }
  ui {
    description = "Sells **things**"
    link {
      label = "Runbook"
      url   = "https://example.com/runbook"
    }
    link {
      label = "Graphs and logs"
      url   = "https://example.com/graphs"
    }
  }
  group "main" {
    task "app" {
      driver = "custom"
    }
  }
}
