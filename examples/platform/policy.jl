# Defaults and rules for every job, in `.jl` or HCL. `jobc.toml` names this file.

job.*.meta.owner ?= "platform"

job.*.group.*.task.*: {
  resources.memory: <= 4096
  if self.driver == "docker" {
    config.image: !~ ':latest$'
  }
  ..
}
