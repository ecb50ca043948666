# A job's ID, namespace and region, and whether it only launches other jobs.

let rules = import "../rules.jl"

fn(job) => [
  job.id
  if rules.is_set(job.namespace) then job.namespace else "default"
  if rules.is_set(job.region) then job.region else "global"
  job.periodic != null || job.parameterized != null
]
