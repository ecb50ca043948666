for name in ["blog", "wiki"] {
  job."\(name)".group.main = {
    network.port.http.static = 8080
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
