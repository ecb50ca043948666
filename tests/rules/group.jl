# A group's own fields, its network and its volumes. Each job has one mistake.

job.*.group.main.task.app.driver = "custom"

job.count.group.main.count = -1
job.shutdown.group.main.shutdown_delay = "-1s"
job.disk.group.main.ephemeral_disk.size = 9
job.restart-mode.group.main.restart.mode = "retry"
job.restart-interval.group.main.restart = { interval = "4s", delay = "1s" }
job.reconcile.group.main.disconnect.reconcile = "best"
job.scaling-max.group.main.scaling.min = 1
job.scaling-type.group.main.scaling = { max = 3, type = "vertical_cpu" }

job.mode.group.main.network.mode = "brigde"
job.static.group.main.network.port.http.static = 65536
job.to.group.main.network.port.http.to = -2

job.volume-untyped.group.main.volume.data.source = "data"
job.volume-type.group.main.volume.data = { type = "nfs", source = "data" }
job.volume-source.group.main.volume.data.type = "host"
job.mount-near-miss.group.main = {
  volume.data = { type = "host", source = "data" }
  task.app.volume_mount.dtaa.destination = "/data"
}
job.mount-by-key.group.main = {
  volume.scratch = { name = "data", type = "host", source = "data" }
  task.app.volume_mount.scratch.destination = "/data"
}
job.mount-no-volumes.group.main.task.app.volume_mount.data.destination = "/data"
job.mount-of-null.group.main.task.app.volume_mount.data = { volume = null, destination = "/data" }
