let api = import "../api.jl"

# No field has a default here, since one in a task would hide the group's value.
{
  ## How many restarts are allowed within `interval`: in a group, 2 by default, or 3 for batch work.
  attempts: (Int & late(>= 0))? & api.keeps_zero
  ## The time over which restarts are counted: in a group, "30m" by default, or "24h" for batch
  ## work.
  interval: Duration? & api.keeps_zero
  ## How long to wait before each restart: in a group, "15s" by default.
  delay: (Duration & late(>= "0s"))? & api.keeps_zero
  ## What follows the last attempt: the allocation fails, as by default, or waits out `interval`.
  mode: ("fail" | "delay")? & api.keeps_zero
  ## Whether templates are rendered afresh for a restart.
  render_templates: Bool? & api.keeps_zero & api.restarts
}
