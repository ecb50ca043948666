job "shop" {
  meta {
    run = uuidv4()
  }
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
      env {
        HASH = bcrypt("a", 4)
        KEYS = try(pathexpand("~/.ssh"), "")
      }
      kill_timout = "1s"
    }
  }
}
