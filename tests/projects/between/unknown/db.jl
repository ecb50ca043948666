var.name: String

job.db = {
  group.main = {
    service.orders-db = {}
    service.other.name = var.name
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
