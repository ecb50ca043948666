app = { driver = "docker", config.image = "app:1" }
