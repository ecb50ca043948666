job.docs = {
  constraints = [{ attribute = "${node.unique.name}", value = "two" }]
  group.main = {
    network.port.http.static = 80
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
