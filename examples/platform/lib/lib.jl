# What a platform team gives the other teams: a schema to fill in, and templates.

## What a team says about its service.
App = {
  image: String
  port: Int & >= 1 & <= 65535 ?= 8080
  memory: Int & >= 32 ?= 256
  ## The public host name, if it has one.
  host: String?
  ## The services that it calls, each under the variable that gets its address.
  uses: Map(String) ?= {}
}

## A template that puts the address of each service in a variable.
addresses = fn(uses: Map(String)) => {
  env = true
  data = std.join([
    for name, service in uses =>
      "{{ range nomadService \"\(service)\" }}\(name)={{ .Address }}:{{ .Port }}\n{{ end }}"
  ], "")
}

## The shape that every web service shares.
web = fn(name: String, app: App): stanza.group => {
  count ?= 1
  update = { max_parallel = 1, auto_revert = true }
  network.port.http.to = app.port
  service."\(name)" = {
    provider = "nomad"
    port = "http"
    tags = [
      if app.host != null => "traefik.enable=true"
      if app.host != null => "traefik.http.routers.\(name).rule=Host(`\(app.host)`)"
    ]
    check.ready = { type = "http", path = "/healthz", interval = "10s", timeout = "2s" }
  }
  task.app = {
    driver = "docker"
    config = { image = app.image, ports = ["http"] }
    env.PORT = app.port
    resources = { memory = app.memory, memory_max = memory * 2 }
    if len(app.uses) > 0 {
      template."local/services.env" = addresses(app.uses)
    }
  }
}

## Merge this into a group to ship its logs.
logging = {
  service.*.tags += ["logged"]
  task.logs = {
    driver = "docker"
    lifecycle = { hook = "prestart", sidecar = true }
    config.image = "timberio/vector:0.43.0-alpine"
    resources = { cpu = 50, memory = 64 }
  }
}
