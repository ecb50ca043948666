# Every group of a service job ships its logs. A job may change what is given with `?=`.

job.*: {
  if self.type == "service" {
    group.*.task.log-shipper = {
      driver = "docker"
      lifecycle = { hook = "poststart", sidecar = true }
      config.image ?= "timberio/vector:0.43.0-alpine"
      resources = { cpu ?= 50, memory ?= 64 }
    }
  }
  ..
}
