# What an environment of `jobc.toml` lays over each job file, after its overlays.

## Takes back what an overlay says of the jobs and the inputs of other files.
without = fn(jobs, inputs) => {
  for name in jobs { unset job."\(name)" }
  for name in inputs { unset var."\(name)" }
}

## A job that names a namespace keeps it.
in_namespace = fn(name) => { job.*.namespace ?= name }
