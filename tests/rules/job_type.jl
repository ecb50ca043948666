# What each type of job refuses. Each job has one mistake.

job.*.group.main.task.app.driver = "custom"

job.periodic.periodic.crons = ["@daily"]
job.parameterized = { type = "system", parameterized = {} }
job.run-duration.group.main.max_run_duration = "1h"

job.update = { type = "batch", update = {} }
job.group-update = { type = "sysbatch", group.main.update.canary = 1 }
job.migrate = { type = "batch", migrate = {} }
job.group-migrate = { type = "system", group.main.migrate = {} }
job.reschedule = { type = "system", reschedule.attempts = 0 }
job.group-reschedule = { type = "sysbatch", group.main.reschedule = {} }
job.stop = { type = "system", group.main.disconnect.stop_on_client_after = "1m" }

job.count = { type = "system", group.main.count = 2 }
job.affinity = { type = "system", affinities = [{ attribute = "${node.class}", value = "big" }] }
job.spread = { type = "system", spreads = [{ attribute = "${node.class}" }] }
job.group-affinity = {
  type = "system"
  group.main.affinities = [{ attribute = "${node.class}", value = "big" }]
}
job.group-spread = { type = "system", group.main.spreads = [{ attribute = "${node.class}" }] }
job.task-affinity = {
  type = "system"
  group.main.task.app.affinities = [{ attribute = "${node.class}", value = "big" }]
}
job.scaled = { type = "system", group.main.scaling.max = 1 }
