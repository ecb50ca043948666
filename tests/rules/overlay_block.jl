let base = { job.shop.group.web.task.app = { driver = "docker", config.image = "a:1" } }
base with { job.shop.group.wbe.task.app.resources.memory = 512 }
