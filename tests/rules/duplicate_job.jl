# Two keys for what Nomad takes as one job.
let batch = { id = "report", group.main.task.app = { driver = "exec", config.command = "true" } }

job.daily = batch
job.weekly = batch
