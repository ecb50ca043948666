job.api = {
  group.main = {
    task.app.template."local/a".data = """
      {{ range nomadService "order-db" }}{{ .Port }}{{ end }}
      {{ range service "postgress" }}{{ .Port }}{{ end }}
      {{ range service "orders-db" }}{{ .Port }}{{ end }}
      {{ range nomadService "mailer" }}{{ .Port }}{{ end }}
      {{ range nomadService "primry.orders-db" }}{{ .Port }}{{ end }}
      {{ range nomadService "search" }}{{ .Port }}{{ end }}
      """
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
