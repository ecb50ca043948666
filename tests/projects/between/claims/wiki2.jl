job.wiki = {
  group.main = {
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
