# jobc build --error-format short
let apps = [
  { name = "web", copies = 2 }
  { name = "api", copies = -1 }
]
for app in apps {
  job.shop.group."\(app.name)" = {
    count = app.copies
    task.app = { driver = "docker", config.image = app.name }
  }
}
