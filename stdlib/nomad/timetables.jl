# Time zones and cron expressions, as Nomad's servers read them.

let strings = import "../std/strings.jl"
let rules = import "rules.jl"

## A time zone is not in the IANA database, where case counts. Nomad cannot work out the times, and
## refuses the job.
##   both in a job: type = "batch"
##   wrong: periodic = { crons = ["@daily"], time_zone = "Paris" }
##   right: periodic = { crons = ["@daily"], time_zone = "Europe/Paris" }
let unknown_time_zone = rule("unknown-time-zone", "error")

let zones = builtin.time_zones()

## Whether a server can load the zone. It looks for a file, so the case must be exact.
is_time_zone = fn(name) =>
  name in ["UTC", "", "Local", "localtime", "posixrules"]
  || strings.trim_prefix(strings.trim_prefix(name, "posix/"), "right/") in zones

## The message for a name that is no time zone.
not_a_time_zone = fn(name) => unknown_time_zone(
  "must be a time zone, but it is \"\(name)\"",
  help = rules.did_you_mean(strings.nearest(name, zones))
    ?? "write a name such as \"Europe/Paris\"",
  fix = strings.nearest(name, zones)
)

## Why the server refuses the expression, or null.
cron_error = fn(expression) =>
  if builtin.cron_error(expression) == null then null
  else {
    message = "must be a cron expression, but \(builtin.cron_error(expression))"
    help =
      if strings.starts_with(expression, "@")
      then "choose from @hourly, @daily, @weekly, @monthly and @yearly, or write the fields"
      else "write minute, hour, day, month and weekday; a sixth field is the year, " +
        "and seconds come first only among seven"
  }
