let api = import "../api.jl"
let rules = import "../rules.jl"
let timetables = import "../timetables.jl"

## A `periodic` block does not say when the job runs, says it in two ways, or has a cron expression
## that Nomad cannot read. Nomad refuses the job.
##   both in a job: type = "batch"
##   wrong: periodic.crons = ["daily"]
##   right: periodic.crons = ["@daily"]
let invalid_periodic = rule("invalid-periodic", "error")

## A timetable that never comes due leaves the job registered and idle. Nomad's server takes it.
##   both in a job: type = "batch"
##   wrong: periodic.crons = ["0 22-2 * * *"]
##   right: periodic.crons = ["0 22-23,0-2 * * *"]
let cron_never_due = rule("cron-never-due", "late")

## `periodic.cron` is deprecated. `crons` takes a list of the same expressions.
##   both in a job: type = "batch"
##   wrong: periodic.cron = "@daily"
##   right: periodic.crons = ["@daily"]
let deprecated_cron = rule("deprecated-cron", "warn")

## A cron expression has a part that Nomad reads and then ignores, so the job may run at other times
## than were meant.
##   both in a job: type = "batch"
##   wrong: periodic.crons = ["0 0 * * fri-mon"]
##   right: periodic.crons = ["0 0 * * fri,sat,sun,mon"]
let cron_part_ignored = rule("cron-part-ignored", "warn")

let never_due = fn(expression) => cron_never_due(
  "is never due: \(builtin.cron_never_due(expression))",
  help = "write a range that wraps around as two, as in \"22-23,0-2\""
)

let partly_ignored = fn(expression) =>
  cron_part_ignored("has a part that Nomad ignores: \(builtin.cron_ignored_part(expression))")

{
  ## When to run, as cron expressions. The job runs whenever any of them is due.
  crons: List(String) & api.key("Specs") & api.unordered
  ## Deprecated: use `crons`.
  cron: String? & api.key("Spec")
  ## The time zone of the expressions, such as `Europe/Paris`.
  time_zone: String & api.keeps_zero ?= "UTC"
  ## Whether a run is skipped while the last one is still going.
  prohibit_overlap: Bool ?= false
  ## Whether the timetable is in force.
  enabled: Bool & api.keeps_zero ?= true
  ## The notation of the timetable. There is only one, but `nomad job run` needs it stated.
  spec_type: String & api.not_in_hcl & api.keeps_zero ?= "cron"

  if rules.is_set(cron) && (len(crons) == 0 || !enabled) {
    warn deprecated_cron(
      "is deprecated",
      help = "write `crons = [\"\(cron)\"]`",
      edits = if len(crons) > 0 then [] else rules.removal + [{ set = ["crons"], from = [], listed = true }],
      safe = true
    ) at cron
  }

  # The server does not read a timetable that is not in force.
  if enabled {
    assert spec_type == "cron"
    else invalid_periodic("must be \"cron\", but it is \"\(spec_type)\"", fix = "cron") at spec_type
    assert timetables.is_time_zone(time_zone)
    else timetables.not_a_time_zone(time_zone) at time_zone

    if rules.is_set(cron) {
      assert len(crons) == 0 else invalid_periodic(
        "cannot be set together with `crons`",
        help = "move it into `crons`"
      ) at cron
      assert timetables.cron_error(cron) == null
      else invalid_periodic(timetables.cron_error(cron)) at cron
      assert builtin.cron_never_due(cron) == null else never_due(cron) at cron
      if builtin.cron_ignored_part(cron) != null { warn partly_ignored(cron) at cron }
    } else {
      assert len(crons) > 0 else invalid_periodic(
        "must say when the job runs",
        help = "write `crons = [\"@daily\"]`"
      ) at crons
    }

    for i, line in crons {
      assert timetables.cron_error(line) == null
      else invalid_periodic(timetables.cron_error(line)) at crons[i]
      assert builtin.cron_never_due(line) == null else never_due(line) at crons[i]
      if builtin.cron_ignored_part(line) != null { warn partly_ignored(line) at crons[i] }
    }
  }
}
