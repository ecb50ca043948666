# How much memory one task may have, in MB, depends on its job's namespace.

let ceilings = { default = 1024, analytics = 16_384 }

job.*: {
  let ceiling = std.get(ceilings, self.namespace ?? "default", ceilings.default)

  group.*.task.*.resources.memory: <= ceiling
  # To Nomad, -1 means any amount.
  group.*.task.*.resources.memory_max: >= 0 & <= ceiling
  ..
}
