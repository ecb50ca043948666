# jobc check
jobs.shop.group.web.task.app = { driver = "docker", config.image = "shop:1" }
