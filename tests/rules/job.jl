# A job's own fields, and the blocks that only a job has. Each job has one mistake.

job.*.group.main.task.app.driver = "custom"

job.type.type = "servce"
job.id.id = "my shop"
job.datacenter.datacenters = ["dc1", ""]
job.priority-negative.priority = -1
job.priority-high.priority = 101
job.meta.meta.owners = ["a", "b"]
job.payload = { type = "batch", parameterized.payload = "requierd" }
job.operator.constraints = [{ attribute = "${node.class}", operator = "regex", value = "^a" }]
job.affinity-zero.affinities = [{ attribute = "${node.class}", value = "big", weight = 0 }]
job.affinity-bare.affinities = [{ value = "big" }]
job.spread-weight.spreads = [{ attribute = "${node.class}", weight = 0 }]
job.spread-percent.spreads = [{ attribute = "${node.class}", target.big.percent = 101 }]
job.health-check.update.health_check = "check"
job.deadline.update.healthy_deadline = "0s"
job.migrate.migrate.max_parallel = -1
job.reschedule-delay.reschedule = { unlimited = true, delay = "0.5s" }
job.reschedule-interval = { type = "batch", reschedule = { attempts = 1, interval = "10s" } }
job.reschedule-function.reschedule = { unlimited = true, delay_function = "linear" }
job.reschedule-no-function.reschedule = { unlimited = true, delay_function = "" }
