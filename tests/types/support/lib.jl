Port = Int & >= 1 & <= 65535
App = { image: String, port: Port ?= 80 }

web = fn(app: App) => {
  task.app = { driver = "docker", config.image = app.image }
  if app.port == 443 { meta.secure = true }
}

worker = fn(app: App) => {
  task.app = { driver = "docker", config.image = app.image }
  if var.env == "production" { update.max_paralel = 2 }
}
