# A job of each kind, and those that the server's diff finds changed when they are not.

let plain = {
  group.g.task.t = {
    driver = "raw_exec"
    config = { command = "/bin/sleep", args = ["3600"] }
    resources = { cpu = 20, memory = 32 }
  }
}

job.service = plain
job.batch = plain & { type = "batch" }
job.system = plain & { type = "system" }
job.sysbatch = plain & { type = "sysbatch" }
job.periodic = plain & { type = "batch", periodic.crons = ["0 3 1 1 *"] }
job.parameterized = plain & { type = "batch", parameterized.meta_optional = ["a"] }
job.scaling = plain & { group.g.scaling.max = 5 }
job.connect = plain & {
  group.g.network.mode = "bridge"
  group.g.service.web = { port = "8080", connect.sidecar_service.proxy.expose = {} }
}
