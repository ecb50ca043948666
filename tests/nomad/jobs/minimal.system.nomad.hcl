job "system" {
  type = "system"
  group "main" {
    task "app" {
      driver = "exec"
      config {
        command = "/bin/app"
      }
    }
  }
}
