let api = import "../api.jl"

# The service checks the numbers, as only it knows which of them count.
{
  ## How many probes in a row must fail before the task is restarted. With none or 0, it never is.
  limit: Int?
  ## How long after the task starts failures begin to count. Nomad falls back on one second.
  grace: Duration? & api.keeps_zero
  ## Whether a warning counts as healthy.
  ignore_warnings: Bool ?= false
}
