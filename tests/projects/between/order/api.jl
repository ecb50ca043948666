job.api.group.main.task.app = { driver = "docker", config.image = "api:1" }
