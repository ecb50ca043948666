let app = { driver = "docker", config.image = "a:1" }
let base = {
  var.env: "dev" | "prod" ?= "dev"
  job.shop.group.web = { service.shop = {}, network.port.http = {}, task.app = app, meta.env = var.env }
}
base with {
  var.evn = "prod"
  var.region = "eu"
  jobs.shop.priority = 70
  group.web.count = 3
  job.shop.group.web.service.shpo.tags += ["critical"]

  # These are meant.
  helper = 2
  job.shop.group.web = { count = helper, network.port.https = {}, task.api = app }
  job.shop.group.web2.task.app = app
}
