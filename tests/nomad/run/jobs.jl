# The jobs of run.rs. Each test gives them a name of its own.
var.name: String
var.type: String ?= "service"
var.script: String ?= "exec sleep 300"
var.count: Int ?= 1
var.memory: Int ?= 16
var.note: String ?= "first"
var.kernel: String ?= ""
var.datacenter: String ?= "*"
var.future: Bool ?= false
var.limited: Bool ?= false
var.canary: Int ?= 0
var.parallel: Int ?= 1
var.healthy_after: String ?= "300ms"
var.retries: Int ?= 0
var.scaled: Bool ?= false
var.launch: "now" | "periodic" | "dispatch" ?= "now"
var.password: Secret ?= "hunter2-hunter2"
var.check: Bool ?= false
var.template: String ?= ""
var.command: "shell" | "password" ?= "shell"

job."\(var.name)" = {
  type = var.type
  datacenters = [var.datacenter]
  if var.launch == "periodic" { periodic.crons = ["0 0 1 1 *"] }
  if var.launch == "dispatch" { parameterized.payload = "optional" }
  group.main = {
    if var.future { extra_json.NextYearsLimit = 5 }
    if var.limited { max_run_duration = "1h" }
    if var.scaled { scaling = { min = 1, max = 5 } }
    if !var.scaled { count = var.count }
    if var.kernel != "" { constraints = [{ attribute = "${attr.kernel.name}", value = var.kernel }] }
    if var.type == "service" || var.type == "system" {
      update = {
        max_parallel = var.parallel
        canary = var.canary
        min_healthy_time = var.healthy_after
        progress_deadline = "0s"
        auto_revert = true
        if var.check { healthy_deadline = "12s" }
      }
    }
    if var.type == "batch" { reschedule = { attempts = var.retries, interval = "1h", delay = "5s" } }
    restart = { attempts = 0, mode = "fail" }
    # A service's tags change in place.
    service.main = { provider = "nomad", tags = [var.note] }
    # Nothing listens on this port.
    if var.check {
      network.port.http = {}
      service.main.port = "http"
      service.main.check.alive = { type = "tcp", interval = "1s", timeout = "1s" }
    }
    task.work = {
      env.PASSWORD = var.password
      if var.template != "" { template."local/file".data = var.template }
      driver = "raw_exec"
      config.command = if var.command == "shell" then "/bin/sh" else var.password
      config.args = ["-c", var.script]
      resources = { cpu = 10, memory = var.memory }
    }
  }
}
