job.blog = {
  constraints = [{ attribute = "${node.unique.name}", value = "one" }]
  group.main = {
    network.port.http.static = 80
    volume.data = {
      type = "csi"
      source = "orders"
      access_mode = "single-node-writer"
      attachment_mode = "file-system"
    }
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
