# What `resources` may ask for, which depends on whose they are.

let rules = import "../rules.jl"

## The rules for a task's.
OfTask = {
  memory: >= 10

  if (self.cores ?? 0) == 0 {
    assert (self.cpu ?? 0) > 0 || self.cpu == null && self.cores == null
    else "must be at least 1, unless the task has whole `cores`" at self.cpu
  } else if (self.cpu ?? 0) != 0 {
    let both = "must be left out where `cores` is set"
    assert false else if self.cpu > 0 && self.cores > 0 then both else late(both) at self.cpu
  }

  for i, name in self.numa?.devices ?? [] {
    assert name in rules.names(self.device) else rules.unknown(
      "one of the task's devices", name, rules.names(self.device), "ask for it in a `device` block"
    ) at self.numa.devices[i]
  }
}

## The rules for a Connect proxy's, where 0 leaves the amount to Nomad.
OfProxy = {
  cpu: (>= 0)?

  assert self.memory >= 10 || self.memory == 0
  else "must be at least 10, but it is \(self.memory)" at self.memory

  assert (self.cores ?? 0) <= 0 else {
    message = "must be left out for a proxy, to which Nomad always gives `cpu`"
    help = "ask for `cpu` instead"
  } at self.cores
}
