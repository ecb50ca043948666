job "batch" {
  type = "batch"
  group "main" {
    task "app" {
      driver = "exec"
      config {
        command = "/bin/app"
      }
    }
  }
}
