job "batch" {
  type = "batch"
  periodic {
    crons = ["@daily"]
  }
  parameterized {}
  reschedule {}
  group "main" {
    restart {}
    task "app" {
      driver = "custom"
      dispatch_payload {}
    }
  }
}
