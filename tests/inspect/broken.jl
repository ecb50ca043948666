var.tag: String

job.shop.group.web = {
  count = 2
  count = 3
  task.app = { driver = "docker", config.image = "shop:\(var.tag)", kill_timeout = "9s" }
  task.app.resources.memory = 5
}
