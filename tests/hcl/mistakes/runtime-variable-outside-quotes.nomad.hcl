job "shop" {
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
      env {
        PORT = ${NOMAD_TASK_DIR}/port
      }
    }
  }
}
