job.search = {
  namespace = "data"
  group.main = {
    service.search.provider = "nomad"
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
