let api = import "../api.jl"
let types = import "../types.jl"

# No field has a default here, since one in a group would hide the job's value. Nomad falls back on
# trying for ever in a service job, and once a day in a batch job.
#
# The server checks nothing in a policy that allows no attempts. The rest is in rules/reschedule.jl.
{
  ## How many times an allocation may move within `interval`.
  attempts: (Int & late(>= 0))? & api.keeps_zero
  ## The time over which attempts are counted.
  interval: Duration? & api.keeps_zero
  ## Whether to keep trying for ever, instead of counting attempts.
  unlimited: Bool? & api.keeps_zero
  ## How long to wait before the first attempt.
  delay: Duration? & api.keeps_zero
  ## How the wait grows from one attempt to the next.
  delay_function: (String & late(one_of(types.delay_functions) | ""))? & api.keeps_zero
  ## The longest that the wait may grow to.
  max_delay: Duration? & api.keeps_zero
}
