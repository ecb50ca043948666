# What a platform team gives the other teams: a schema to fill in, and templates.

## What a team says about its service.
App = {
  image: String
  port: Int & >= 1 & <= 65535 ?= 8080
  memory: Int & >= 32 ?= 256
  ## The public host name, if it has one.
  host: String?
}

## The shape that every web service shares.
web = fn(name: String, app: App): stanza.group => {
  count ?= 1
  network = { mode = "bridge", port.http.to = app.port }
  service."\(name)" = {
    port = "http"
    tags = [if app.host != null => "traefik.http.routers.\(name).rule=Host(`\(app.host)`)"]
    check.ready = { type = "http", path = "/healthz", interval = "10s", timeout = "2s" }
  }
  task.app = {
    driver = "docker"
    config = { image = app.image, ports = ["http"] }
    env = { PORT = app.port, NODE = "${node.unique.name}" }
    resources = { memory = app.memory, memory_max = memory * 2 }
    template."secrets/app.env" = {
      env = true
      data = """
        {{ with nomadVar "nomad/jobs/shop/\(name)" }}DB_URL={{ .db_url }}{{ end }}
        """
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
