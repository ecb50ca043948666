job.db.group.main.task.app = { driver = "docker", config.image = "db:1" }
