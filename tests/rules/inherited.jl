# `update`, `migrate`, `reschedule` and `restart` after inheritance. Each job has one mistake, but
# for those named `fine-…`.

job.*.group.main.task.app.driver = "custom"

job.promote.update.auto_promote = true
job.no-canary = { update = { canary = 1, auto_promote = true }, group.main.update.canary = 0 }
job.healthy.update.min_healthy_time = "5m"
job.deadlines = { update.healthy_deadline = "8m", group.main.update.progress_deadline = "7m" }
job.once-for-two = {
  update.healthy_deadline = "10m"
  group.main.update.canary = 1
  group.other = { update.canary = 2, task.app.driver = "custom" }
}
job.kill.group.main.task.app.kill_timeout = "11m"
job.parallel = { update.max_parallel = 3, group.main.count = 2 }
job.half-promoted = {
  update.canary = 1
  group.main.update.auto_promote = true
  group.other.task.app.driver = "custom"
}
job.fine-mended = { update.healthy_deadline = "20m", group.main.update.progress_deadline = "30m" }

job.migrate-check.migrate.health_check = ""
job.migrate-times.group.main.migrate.healthy_deadline = "5s"

job.unlimited.reschedule.attempts = 3
job.growth.reschedule.delay_function = ""
job.delay.group.main.reschedule.delay = "0.5s"
job.ceiling.reschedule.delay = "2h"
job.interval.reschedule = { attempts = 3, unlimited = false }
job.constant = { type = "batch", reschedule = { attempts = 4, interval = "19s" } }
job.exponential.reschedule = { unlimited = false, attempts = 4, interval = "4m" }
job.fibonacci.reschedule =
  { unlimited = false, attempts = 5, interval = "149s", delay_function = "fibonacci" }
job.fine-constant = { type = "batch", reschedule = { attempts = 4, interval = "20s" } }
job.fine-exponential.reschedule = { unlimited = false, attempts = 4, interval = "241s" }
job.fine-off.reschedule = { unlimited = false, delay = "1s" }

job.restart-mode.group.main.restart = { attempts = 0, mode = "delay" }
job.restart-fit.group.main.restart.attempts = 121
job.fine-restart.group.main.restart.attempts = 120
