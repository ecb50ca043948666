job.mail = {
  group.main = {
    service.mailer = {}
    service.postgres.enable_tag_override = true
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
