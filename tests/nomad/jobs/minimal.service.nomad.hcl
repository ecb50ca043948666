job "service" {
  group "main" {
    task "app" {
      driver = "exec"
      config {
        command = "/bin/app"
      }
    }
  }
}
