job.db = {
  group.main = {
    service.db = {}
    volume.data = { type = "host", source = "a\"b]#<i>\\\nc&" }
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
