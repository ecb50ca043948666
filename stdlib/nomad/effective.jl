# A job as Nomad sees it, once every group and task has inherited what it leaves out.

let in_force = import "in_force.jl"

let effective_group = fn(job, group) => in_force.of_group(job, group) & {
  for key, t in group.task { task."\(key)" = in_force.of_task(job, group, t) }
}

fn(job) => job with {
  for key, g in job.group { group."\(key)" = effective_group(job, g) }
}
