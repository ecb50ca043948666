# Rules for every job. Merge them with `&`, pass them as `--policy`, or name them in `jobc.toml`.

job.*.meta.owner ?= "platform"

job.*.group.*.task.*: {
  resources.memory: <= 4096
  if self.driver == "docker" {
    config.image: !~ ':latest$'
  }
  ..
}
