job "sysbatch" {
  type = "sysbatch"
  group "main" {
    task "app" {
      driver = "exec"
      config {
        command = "/bin/app"
      }
    }
  }
}
