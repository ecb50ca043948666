job.fine = {
  group.main = {
    task.app.template."local/a".data = """
      {{ range nomadService "primary.orders-db" }}{{ .Port }}{{ end }}
      {{ range nomadService "cache-b" }}{{ .Port }}{{ end }}
      {{ range nomadService "shard-0" }}{{ .Port }}{{ end }}
      {{ range nomadService "geoip" }}{{ .Port }}{{ end }}
      {{ range service "master.Postgres|any" }}{{ .Port }}{{ end }}
      {{ range service "maler@west" }}{{ .Port }}{{ end }}
      """
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
