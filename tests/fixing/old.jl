job.b.type = "batch"
job.b.periodic.cron = "@daily"
job.b.group.g = {
  max_client_disconnect = "1h"
  network = { mbits = 5, port.x = {} }
  task.web = {
    driver = "dokcer" # jobc: ignore[ignored-mbits]
    config = { image = "a:1", port_map.http = 80 }
    resources.network.port.http = {}
    resources.cpu = 50
  }
}
