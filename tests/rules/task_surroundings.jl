# jobc check --error-format short
# What a task must agree on with its group and its job.

let app = { driver = "custom" }

job.logs.group = {
  chatty.task.app = app & { logs.max_file_size = 30 }
  small = { ephemeral_disk.size = 100, task = { one = app, two = app } }
  fitting = { ephemeral_disk.size = 100, task.app = app & { logs.max_files = 9 } }
}

job.secrets = {
  secret.db = { provider = "nomad", path = "a" }
  group.twice.task.app = app & { secret.db = { provider = "nomad", path = "b" } }
  group.locked.task.app = app & { secret.key = { provider = "vault", path = "b" } }
  group.open = { vault = {}, task.app = app & { secret.key = { provider = "vault", path = "c" } } }
}

job.consul.group.main = { consul.partition = "a", task.app = app & { consul.partition = "b" } }
