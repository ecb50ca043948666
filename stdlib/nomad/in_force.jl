# The fields that a group or a task may inherit, with the values that are in force.

let inheritance = import "inheritance.jl"

## Those of a task.
of_task = fn(job, group, task) => {
  restart = inheritance.merged(group.restart, null, task.restart)
  vault = inheritance.vault(job, group, task)
}

## Those of a group.
of_group = fn(job, group) => {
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
}
