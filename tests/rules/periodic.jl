# Timetables and dispatch. Each job has one mistake, or one in each of its `crons`, but for those
# named `fine-…`.

job.* = { type = "batch", group.main.task.app.driver = "custom" }

job.none.periodic = {}
job.old.periodic.cron = "@daily"
job.both.periodic = { cron = "@daily", crons = ["@hourly"] }
job.zone.periodic = { crons = ["@daily"], time_zone = "europe/paris" }
job.crons.periodic.crons = [
  "* * * *"
  "@every 5m"
  "60 * * * *"
  "*/60 * * * *"
  "0 0 3 * * 1"
  "0 0 * * MOM"
  "0 0 * * 5#6"
  "0 , * * *"
  "0 0 * nov-feb *"
  "0 22-2 * * *"
  "0 0 * * fri-mon"
  "0 0 0 * * * * root"
]
job.meta.parameterized = { meta_required = ["a", "b"], meta_optional = ["b"] }

job.fine-crons.periodic = {
  crons = ["5/15 0 L,15W * ?", "0 0 * JAN-march 5#3,6L,7", "*/30 * * * * * 2030-2040"]
  time_zone = "America/Argentina/Buenos_Aires"
}
job.fine-disabled.periodic = { enabled = false, crons = ["never"] }
