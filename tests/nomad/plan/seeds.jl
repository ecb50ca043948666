# Jobs that really run on a node with `raw_exec`, since a plan tells what would happen to live allocations.

let sleeper = {
  driver = "raw_exec"
  config = { command = "/bin/sleep", args = ["3600"] }
  resources = { cpu = 20, memory = 32 }
}
# It is placed with the others but starts only at the end, so it may ask for what the node cannot give.
let last = sleeper & { lifecycle.hook = "poststop", restart.attempts = 0 }
let plain = { group.g.task.t = sleeper }
let batch = plain & { type = "batch" }
let ported = plain & { group.g.network.port.http = {} }
let kernel = "${attr.kernel.name}"
let placed = {
  constraints = [{ attribute = kernel, operator = "!=", value = "plan9" }]
  affinities = [{ attribute = kernel, value = "linux" }]
}
let spread = { spreads = [{ attribute = "${node.datacenter}", target.dc1.percent = 60 }] }
let web = {
  provider = "nomad"
  port = "http"
  tags = ["a", "b"]
  check.up = { type = "http", path = "/", interval = "1h", timeout = "2s" }
}

job.plain = plain & {
  meta.owner = "shop"
  ui = { description = "Sleeps", link.Runbook.url = "https://example.com" }
  group.g = { meta.tier = "web", ephemeral_disk.size = 200 }
  group.g.task.t = { env.MODE = "live", meta.tier = "front", logs.max_files = 2 }
}
job.system = plain & { type = "system", update.max_parallel = 1 }
job.batch = batch & { group.g.reschedule = { attempts = 3, interval = "1h" } }
job.periodic = batch & { periodic.crons = ["0 3 1 1 *"] }
job.dispatch = batch & { parameterized.meta_optional = ["a"] }
job.scaling = plain & { group.g = { count = 2, scaling = { min = 1, max = 5 } } }
job.placement = plain & placed & spread & { group.g = placed & spread & { task.t = placed } }
job.policies = plain & {
  update.max_parallel = 2
  migrate.max_parallel = 1
  reschedule.delay = "10s"
  group.g = {
    count = 2
    update.min_healthy_time = "1s"
    migrate.health_check = "task_states"
    restart.attempts = 3
    disconnect.lost_after = "1h"
    task.t.restart.attempts = 1
  }
}
job.group_service = ported & {
  group.g.network = { dns.servers = ["127.0.0.1"], port.admin.static = 29000 }
  group.g.service.web = web
}
job.task_service = ported & { group.g.task.t.service.web = web }
job.tasks = plain & {
  group.g.task.t.action.flush.command = "/bin/true"
  group.g.task.last = last & { artifact."local/tool".source = "nowhere" }
  group.g.task.second = sleeper & {
    template."local/a" = { data = "a", wait = { min = "2s", max = "9s" } }
    template."local/b" = { data = "b", change_mode = "script", change_script.command = "/bin/true" }
    identity.default.env = true
    identity.aws = { aud = ["aws"], ttl = "1h", file = true }
  }
}
