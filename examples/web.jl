# A web service that tries each new version on one canary before it replaces the rest.
#
#     jobc run web.jl --var tag=3.2.0             ends when the canary is healthy
#     jobc run web.jl --var tag=3.2.0 --promote   replaces the old version

## The version of the image.
var.tag: String & != "latest" ?= "3.1.0"
## How many copies serve traffic.
var.count: Int & >= 2 ?= 4

job.web = {
  # Losing a datacenter should not take every copy with it.
  spreads = [{ attribute = "${node.datacenter}", weight = 100 }]

  update = {
    canary = 1
    max_parallel = 2
    min_healthy_time = "30s"
    healthy_deadline = "3m"
    auto_revert = true
  }

  group.web = {
    count = var.count
    network.port.http.to = 8080

    # The router gets this long to notice that a copy is leaving.
    shutdown_delay = "10s"

    service.web = {
      provider = "nomad"
      port = "http"
      # A canary has these tags in place of `tags`, so it gets no public traffic until it is promoted.
      canary_tags = ["traefik.http.routers.canary.rule=Host(`canary.example.com`)"]
      tags = ["traefik.http.routers.web.rule=Host(`www.example.com`)"]
      check.ready = {
        type = "http"
        path = "/healthz"
        interval = "10s"
        timeout = "2s"
        check_restart = { limit = 3, grace = "30s" }
      }
    }

    task.server = {
      driver = "docker"
      config = { image = "example/web:\(var.tag)", ports = ["http"] }
      # jobc fills in `\(…)`. Nomad fills in `${…}` on the node.
      env = { VERSION = var.tag, PORT = "${NOMAD_PORT_http}" }
      resources = { cpu = 500, memory = 256 }
    }
  }
}
