# What `resources` may ask for, which depends on whose they are.

let rules = import "../rules.jl"

## A task sets both `cpu` and `cores`, and one of them is negative. Nomad's server takes it only
## because it looks for two positive amounts.
##   wrong in a task: resources = { cores = 1, cpu = -1 }
##   right: resources = { cores = 1 }
let negative_cpu = rule("negative-cpu", "late")

## The rules for a task's.
OfTask = {
  memory: >= 10

  if (self.cores ?? 0) == 0 {
    assert (self.cpu ?? 0) > 0 || self.cpu == null && self.cores == null
    else rules.invalid_resources("must be at least 1, unless the task has whole `cores`")
    at self.cpu
  } else if (self.cpu ?? 0) != 0 {
    let broken = if self.cpu > 0 && self.cores > 0 then rules.invalid_resources else negative_cpu
    fail broken("must be left out where `cores` is set") at self.cpu
  }

  for i, name in self.numa?.devices ?? [] {
    assert name in rules.names(self.device) else rules.invalid_resources(
      rules.unknown(
        "one of the task's devices",
        name,
        rules.names(self.device),
        "ask for it in a `device` block"
      )
    ) at self.numa.devices[i]
  }
}

## The rules for a Connect proxy's, where 0 leaves the amount to Nomad.
OfProxy = {
  cpu: (>= 0)?

  assert self.memory >= 10 || self.memory == 0
  else rules.invalid_resources("must be at least 10, but it is \(self.memory)") at self.memory

  assert (self.cores ?? 0) <= 0 else rules.invalid_resources(
    "must be left out for a proxy, to which Nomad always gives `cpu`",
    help = "ask for `cpu` instead"
  ) at self.cores
}
