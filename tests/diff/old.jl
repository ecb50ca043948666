job.shop = {
  datacenters = ["east", "west"]
  meta.team = "web"
  update.max_parallel = 2
  group.front = {
    count = 3
    network.port.http = {}
    service.shop = { port = "http", tags = ["a", "b"] }
    task.app = {
      driver = "docker"
      config = { image = "shop:1", args = ["-a", "-b"], labels.tier = "front" }
      kill_timeout = "30s"
      template."local/app.conf".data = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n"
      template."local/other.conf".data = "other"
    }
  }
  group.back.task.worker = { driver = "exec", config.command = "work", meta.team = "data" }
}
