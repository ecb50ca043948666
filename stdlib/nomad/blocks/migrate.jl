let api = import "../api.jl"
let types = import "../types.jl"

# No field has a default here, since one in a group would hide the job's value.
{
  ## How many allocations move at a time.
  max_parallel: Nat? & api.keeps_zero
  ## What makes a moved allocation healthy: its checks, or its tasks running.
  health_check: ("checks" | "task_states" | "")? & api.keeps_zero
  ## How long an allocation must stay healthy before the next one moves.
  min_healthy_time: types.Delay? & api.keeps_zero
  ## How long an allocation has to become healthy.
  healthy_deadline: types.Delay? & api.keeps_zero
}
