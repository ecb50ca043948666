# jobc check --lenient --error-format short
# What the server takes is only a warning, and what it refuses stays an error.

job.taken.group.main = {
  network.mode = "overlay"
  service.shop = { port = "http", check.up = { type = "TCP", interval = "10s", timeout = "2s" } }
  task.app = { driver = "docker", config = { image = "a", force_pul = true } }
  task.app.restart.mode = "retry"
}

job.refused.group.main = {
  service.shop = { port = 8080, check.up = { type = "udp", interval = "10s", timeout = "2s" } }
  task.app = { driver = "custom", service.cart.port = "http" }
}
