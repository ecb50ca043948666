job.probe = {
  type = "system"
  datacenters = ["east-1"]
  group.main = {
    network.port.http.static = 9100
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
