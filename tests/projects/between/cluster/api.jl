job.api = {
  datacenters = ["east-*", "wset", "north-*"]
  namespace = "shops"
  node_pool = "arm"
  group.main = {
    network.port.http.host_network = "private"
    volume.data = { type = "host", source = "ordres" }
    task.app.template."local/a".data = """
      {{ range service "billing" }}{{ .Port }}{{ end }}
      {{ range service "biling" }}{{ .Port }}{{ end }}
      {{ range service "geoip" }}{{ .Port }}{{ end }}
      {{ range service "consul" }}{{ .Port }}{{ end }}
      """
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
