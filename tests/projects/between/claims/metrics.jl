job.metrics = {
  type = "system"
  datacenters = ["east-*"]
  group.main = {
    network.port.http.static = 9100
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
