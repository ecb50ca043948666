# A task's own fields, and the blocks inside it. Each job has one mistake.

job.*.group.main.task.app.driver = "custom"

job.name.group.main.task.app.name = "alloc"
job.slash.group.main.task.app.name = "shop/web"
job.kill.group.main.task.app.kill_timeout = "-5s"
job.hook.group.main.task.app.lifecycle.hook = "prestop"
job.logs.group.main.task.app.logs.max_files = 0
job.restart.group.main.task.app.restart.mode = "retry"
job.scaling.group.main.task.app.scaling.memory.max = 512

job.memory.group.main.task.app.resources.memory = 9
job.memory-max.group.main.task.app.resources.memory_max = 200
job.secrets.group.main.task.app.resources.secrets = 301
job.cpu-zero.group.main.task.app.resources.cpu = 0
job.cores-zero.group.main.task.app.resources.cores = 0
job.cpu-and-cores.group.main.task.app.resources = { cpu = 100, cores = 1 }

job.perms.group.main.task.app.template."local/a" = { data = "a", perms = "rw-r--r--" }
job.change.group.main.task.app.template."local/a" = { data = "a", change_mode = "singal" }
job.artifact.group.main.task.app.artifact."local/a".mode = "file"
job.identity.group.main.task.app.identity."my cloud".aud = ["example.com"]
job.secret.group.main.task.app.secret.my-db = { provider = "nomad", path = "db" }
job.action.group.main.task.app.action."flush all".command = "/bin/flush"
job.plugin.group.main.task.app.csi_plugin = { id = "disks", type = "nodes" }
job.vault.group.main.task.app.vault.change_mode = "script"
