let strings = import "../../std/strings.jl"
let timetables = import "../timetables.jl"

## A task's `schedule` does not name one start and one end in a day, in the form that Nomad reads.
## Nomad refuses the job.
##   wrong in a task: schedule.cron = { start = "30 9 * * *", end = "0 17" }
##   right: schedule.cron = { start = "0 30 9 * * MON-FRI", end = "0 17" }
let invalid_schedule = rule("invalid-schedule", "error")

## A task's `schedule` has no `cron`, so nothing says when the task runs. Nomad's server takes it.
##   wrong in a task: schedule = {}
##   right: schedule.cron = { start = "0 30 9 * * MON-FRI", end = "0 17" }
let empty_schedule = rule("empty-schedule", "late")

let field_count = fn(text) => len(strings.split(text ?? "", " "))

let is_single = fn(text) => !strings.contains(text ?? "", "/") && !strings.contains(text ?? "", ",")

let once_a_day = "must name one time of day, with no `/` or `,`"

let Cron = {
  ## When the task starts, as a cron expression of six fields.
  start: String?
  ## When it stops on that day, as the minute and the hour.
  end: String?
  ## The time zone of both, such as `Europe/Paris`.
  timezone: String?

  assert field_count(start) in [6, 7]
  else invalid_schedule("must be a cron expression with seconds, such as \"0 30 9 * * MON-FRI\"")
  at start
  assert field_count(end) == 2
  else invalid_schedule("must be a minute and an hour, such as \"30 17\"") at end
  assert is_single(start) else invalid_schedule(once_a_day) at start
  assert is_single(end) else invalid_schedule(once_a_day) at end
  assert timezone == null || timetables.is_time_zone(timezone)
  else timetables.not_a_time_zone(timezone) at timezone
}

{
  ## The times at which the task starts and stops.
  cron: Cron?

  assert cron != null else empty_schedule("is required, to say when the task runs") at cron
}
