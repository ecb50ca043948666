var.motd: String

job.api = {
  group.main = {
    task.app.template."local/motd".data = var.motd
    task.app.template."local/a".data = """
      {{ range service "order-db" }}{{ .Port }}{{ end }}
      {{ with nomadVar "nomad/jobs/db" }}{{ .key }}{{ end }}
      """
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
