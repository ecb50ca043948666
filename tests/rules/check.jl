# Checks, whoever runs them. Each job has one mistake.

job.*.group.main.task.app.driver = "custom"
job.*.group.main.network.port.http = {}
job.*.group.main.service.*.port ?= "http"
job.*.group.main.service.*.check.* = { type ?= "tcp", interval ?= "10s", timeout ?= "2s" }
job.*.group.main.task.app.service.*.port ?= "http"
job.*.group.main.task.app.service.*.check.* = { type ?= "tcp", interval ?= "10s", timeout ?= "2s" }

job.type.group.main.service.shop.check.up = { type = "htpp", path = "/" }
job.capitals.group.main.service.shop.check.up.type = "TCP"
job.interval.group.main.service.shop.check.up.interval = "500ms"
job.status.group.main.service.shop.check.up.initial_status = "pasing"
job.no-port.group.main.service.shop = { port = null, check.up = {} }
job.port.group.main.service.shop.check.up.port = "htpp"

job.no-path.group.main.service.shop.check.up.type = "http"
job.url.group.main.service.shop.check.up = { type = "http", path = "http://localhost/health" }
job.escape.group.main.service.shop.check.up = { type = "http", path = "/100%" }

job.no-command.group.main.service.shop.check.up = { type = "script", task = "app" }
job.no-task.group.main.service.shop.check.up = { type = "script", command = "a" }
job.task.group.main.service.shop.check.up = { type = "script", command = "a", task = "ap" }
job.service-task.group.main.service.shop = { task = "ap", check.up = {} }
job.passing.group.main.service.shop.check.up =
  { type = "script", command = "a", task = "app", success_before_passing = 2 }
job.warning.group.main.service.shop.check.up =
  { type = "script", command = "a", task = "app", failures_before_warning = 2 }
job.critical.group.main.service.shop.check.up =
  { type = "script", command = "a", task = "app", failures_before_critical = 2 }

job.limit.group.main.service.shop.check.up.check_restart.limit = -1
job.ignored.group.main.service.shop.check.up = { on_update = "ignore", check_restart.limit = 3 }
job.inherited.group.main.service.shop = {
  on_update = "ignore_warnings"
  check.up.check_restart.limit = 3
}

job.group-mode.group.main.service.shop.check.up.address_mode = "driver"
job.group-mode-with-task.group.main.service.shop.check.up =
  { address_mode = "driver", task = "app" }
job.task-mode.group.main.task.app.service.shop.check.up.address_mode = "alloc"
job.task-port.group.main.task.app.service.shop.check.up.port = "htpp"
job.task-number.group.main.task.app.service.shop.check.up.port = 8080
job.task-zero.group.main.task.app.service.shop.check.up = { port = 0, address_mode = "driver" }
job.task-inherited-number.group.main.task.app.service.shop = {
  port = 8080
  address_mode = "driver"
  check.up = {}
}
job.task-unnamed.group.main.task.app.service.shop = {
  check.first.name = null
  check.second.name = null
}
