# A job as Nomad sees it, once every group and task has inherited what it leaves out.

let inheritance = import "inheritance.jl"

let effective_task = fn(job, group, task) => {
  restart = inheritance.merged(group.restart, null, task.restart)
  vault = task.vault ?? group.vault ?? job.vault
}

let effective_group = fn(job, group) => {
  count = inheritance.count(group)
  if job.type == "service" || job.type == "system" {
    update = inheritance.merged(inheritance.update, job.update, group.update)
  }
  if job.type == "service" || job.type == "batch" {
    reschedule =
      inheritance.merged(inheritance.reschedule[job.type], job.reschedule, group.reschedule)
  }
  if job.type == "service" {
    migrate = inheritance.merged(inheritance.migrate, job.migrate, group.migrate)
  }
  for key, t in group.task { task."\(key)" = effective_task(job, group, t) }
}

fn(job) => job with {
  for key, g in job.group { group."\(key)" = effective_group(job, g) }
}
