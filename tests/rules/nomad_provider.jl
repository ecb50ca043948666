# What only Consul can do. Each job has one mistake.

job.*.group.main.task.app.driver = "custom"
job.*.group.main.network = { mode = "bridge", port.http = {} }
job.*.group.main.service.* = { provider = "nomad", port = "http" }
job.*.group.main.service.*.check.* = { type ?= "tcp", interval ?= "10s", timeout ?= "2s" }

job.connect.group.main.service.shop.connect.sidecar_service = {}
job.grpc.group.main.service.shop.check.up.type = "grpc"
job.script.group.main.service.shop.check.up = { type = "script", command = "a" }
job.expose.group.main.service.shop.check.up = { type = "http", path = "/", expose = true }
job.method.group.main.service.shop.check.up = { type = "http", path = "/", method = "PSOT" }
job.server-name.group.main.service.shop.check.up.tls_server_name = "example.com"
job.streak.group.main.service.shop.check.up.failures_before_critical = 3
job.on-update.group.main.service.shop = { on_update = "ignore_warnings", check.up = {} }
job.restart.group.main.service.shop = { check_restart.ignore_warnings = true, check.up = {} }
job.driver-mode.group.main.task.app.service.shop = {
  provider = "nomad"
  port = "http"
  check.up = { type = "tcp", interval = "10s", timeout = "2s", address_mode = "driver" }
}
