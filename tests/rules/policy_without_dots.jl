job.*.group.*.task.*: {
  resources.memory: <= 4096
}
job.a.group.g.task.app = { driver = "docker", config.image = "a:1" }
