job.restore = {
  type = "batch"
  group.main = {
    volume.data = {
      type = "csi"
      source = "orders"
      access_mode = "single-node-writer"
      attachment_mode = "file-system"
    }
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
