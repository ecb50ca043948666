# jobc build
for name, app in import "support/apps.yaml" {
  job.shop.group."\(name)".task.app = {
    driver = "docker"
    config.image = name
    kill_timeout = app.timeout
  }
}
