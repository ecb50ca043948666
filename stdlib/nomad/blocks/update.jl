let api = import "../api.jl"
let types = import "../types.jl"

# No field has a default here, since one in a group would hide the job's value.
{
  ## How many allocations are replaced at a time. With 0, all are, and there is no deployment.
  max_parallel: Nat? & api.keeps_zero
  ## What makes an allocation healthy: its checks, its tasks running, or an operator's word.
  health_check: ("checks" | "task_states" | "manual")? & api.keeps_zero
  ## How long an allocation must stay healthy before the next is replaced.
  min_healthy_time: types.Delay? & api.keeps_zero
  ## How long an allocation has to become healthy.
  healthy_deadline: (Duration & > "0s")? & api.keeps_zero
  ## How long the deployment may go without a newly healthy allocation. With "0s", it fails at the
  ## first unhealthy one.
  progress_deadline: types.Delay? & api.keeps_zero
  ## The pause between sets of a system job's updates.
  stagger: (Duration & > "0s")? & api.keeps_zero
  ## How many new allocations run beside the old ones until the deployment is promoted.
  canary: Nat? & api.keeps_zero
  ## Whether healthy canaries promote the deployment.
  auto_promote: Bool? & api.keeps_zero
  ## Whether a failed deployment goes back to the last stable version.
  auto_revert: Bool? & api.keeps_zero
}
