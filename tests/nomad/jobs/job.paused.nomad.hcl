job "paused" {
  type = "sysbatch"
  periodic {
    cron    = "@hourly"
    enabled = false
  }
  group "main" {
    task "app" {
      driver = "custom"
    }
  }
}
