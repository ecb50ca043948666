let api = import "../api.jl"

{
  ## When to run, as cron expressions. The job runs whenever any of them is due.
  crons: List(String) & api.key("Specs")
  ## Deprecated: use `crons`.
  cron: String? & api.key("Spec")
  ## The time zone of the expressions, such as `Europe/Paris`.
  time_zone: String ?= "UTC"
  ## Whether a run is skipped while the last one is still going.
  prohibit_overlap: Bool ?= false
  ## Whether the timetable is in force.
  enabled: Bool ?= true
  ## The notation of the timetable. There is only one, but `nomad job run` needs it stated.
  spec_type: "cron" & api.not_in_hcl ?= "cron"
}
