# One Nomad job. Fields have the names that they have in HCL.
#
#   jobc check deploy.jl    finds mistakes, with no cluster
#   jobc build deploy.jl    prints the job as JSON
#   jobc plan deploy.jl     says what running it would change
#   jobc run deploy.jl      deploys it, and watches until it is healthy

# Inputs. Set one with `--var tag=1.28`.
var.tag: String ?= "1.27"
var.env: "staging" | "production" ?= "staging"

# `jobc doc stanza.group` lists all that a group can have.
job.example.group.web = {
  count = if var.env == "production" then 3 else 1

  # The node picks a free port, and forwards it to port 80 of the container.
  network.port.http.to = 80

  service.example = {
    provider = "nomad"
    port = "http"
    check.alive = { type = "http", path = "/", interval = "10s", timeout = "2s" }
  }

  task.nginx = {
    driver = "docker"
    # `\(…)` is filled in by jobc. `${…}` and `{{…}}` are left for Nomad.
    config = { image = "nginx:\(var.tag)", ports = ["http"] }
    resources = { cpu = 100, memory = 128 }
  }
}
