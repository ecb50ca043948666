# jobc check
job.a.group.b = {
  update = { min_healthy_time = "10m", healthy_deadline = "5m" }
  task.c = { driver = "docker", config.image = "a:1", service.x = { port = "htp" } }
}
