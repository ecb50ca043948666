let types = import "../types.jl"

{
  ## How many probes in a row must fail before the task is restarted. With none or 0, it never is.
  limit: Nat?
  ## How long after the task starts failures begin to count. Nomad falls back on one second.
  grace: types.Delay?
  ## Whether a warning counts as healthy.
  ignore_warnings: Bool ?= false
}
