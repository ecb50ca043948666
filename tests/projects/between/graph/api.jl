job.api = {
  namespace = "shop"
  group.main = {
    task.app.template."local/a".data = """
      {{ range service "db" }}{{ .Port }}{{ end }}
      {{ range service "billing" }}{{ .Port }}{{ end }}
      """
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
