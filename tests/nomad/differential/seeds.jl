# Small valid jobs, each with a few blocks. They are quick to check, and a change to one field is
# seldom hidden by a rule about another.

let app = { driver = "docker", config.image = "app:1" }
let plain = { group.g.task.t = app }
let batch = plain & { type = "batch" }
let ported = plain & { group.g.network.port = { http = {}, admin.static = 9000 } }
let meshed = ported & { group.g.network.mode = "bridge", group.g.service.web.port = "http" }
let timed = { interval = "10s", timeout = "2s" }
let rack = "${meta.rack}"

job.update = plain & { update.max_parallel = 2, group.g.update.canary = 1 }
job.system = plain & { type = "system", update = {}, group.g.update.max_parallel = 1 }
job.migrate = plain & { migrate.max_parallel = 2, group.g = { count = 3, migrate = {} } }
job.reschedule = plain & { reschedule.delay = "10s", group.g.reschedule.max_delay = "5m" }
job.retry = batch & { group.g.reschedule = { attempts = 3, interval = "1h" } }
job.restart = plain & { group.g = { restart.attempts = 3, task.t.restart.attempts = 1 } }
job.disconnect = plain & { group.g.disconnect.lost_after = "1h" }
job.periodic = batch & { periodic.crons = ["0 3 * * *"] }
job.dispatch = batch & {
  parameterized = { meta_required = ["a"], meta_optional = ["b"] }
  group.g.task.t.dispatch_payload.file = "input"
}
job.scaling = plain & { group.g = { count = 2, scaling = { min = 1, max = 5 } } }
job.placement = plain & {
  constraints = [{ attribute = rack, value = "r1" }]
  affinities = [{ attribute = rack, value = "r1" }]
  spreads = [{ attribute = rack, target.r1.percent = 60 }]
}
job.device = plain & { group.g.task.t.resources.device."nvidia/gpu".count = 1 }
job.cores = plain & { group.g.task.t.resources = { cores = 1, memory = 64 } }
job.host_volume = plain & {
  group.g.volume.data = { type = "host", source = "data" }
  group.g.task.t.volume_mount.data = { volume = "data", destination = "/data" }
}
job.csi_volume = plain & {
  group.g.volume.data = {
    type = "csi"
    source = "data"
    access_mode = "single-node-writer"
    attachment_mode = "file-system"
  }
}
job.template = plain & { group.g.task.t.template.conf = { data = "a", destination = "local/a" } }
job.artifact = plain & { group.g.task.t.artifact.tool.source = "https://example.com/tool.zip" }
job.identity = plain & { group.g.task.t.identity.aws = { aud = ["aws"], ttl = "1h", file = true } }
job.vault = plain & { group.g.task.t.vault.role = "app" }
job.tasks = plain & {
  group.g.task = { t.leader = true, setup = app & { lifecycle.hook = "prestart" } }
}
job.group_service = ported & {
  group.g.service.web = { port = "http", check.up = timed & { type = "http", path = "/" } }
}
job.nomad_service = ported & {
  group.g.service.web = { provider = "nomad", port = "http", check.up = timed & { type = "tcp" } }
}
job.task_service = ported & {
  group.g.task.t.service.web = {
    port = "http"
    check.up = timed & { type = "script", command = "/bin/true" }
  }
}
job.sidecar = meshed & { group.g.service.web.connect.sidecar_service = {} }
job.native = meshed & { group.g.service.web.connect.native = true }
job.mesh_gateway = meshed & { group.g.service.web.connect.gateway = { proxy = {}, mesh = {} } }
