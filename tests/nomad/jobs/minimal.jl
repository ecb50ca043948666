# The least that each type of job can say. No default of jobc's may change what Nomad stores.

job.service = {
  group.main.task.app = { driver = "exec", config.command = "/bin/app" }
}

job.batch = {
  type = "batch"
  group.main.task.app = { driver = "exec", config.command = "/bin/app" }
}

job.system = {
  type = "system"
  group.main.task.app = { driver = "exec", config.command = "/bin/app" }
}

job.sysbatch = {
  type = "sysbatch"
  group.main.task.app = { driver = "exec", config.command = "/bin/app" }
}
