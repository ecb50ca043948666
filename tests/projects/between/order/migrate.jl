job.migrate.group.main.task.app = { driver = "docker", config.image = "migrate:1" }
