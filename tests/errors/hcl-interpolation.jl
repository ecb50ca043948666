# jobc check
var.tag ?= "1"
job.shop.group.web.task.app = { driver = "docker", config.image = "shop:${var.tag}" }
