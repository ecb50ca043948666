# A driver's `config`. Each job has one mistake, which only the node would find.

job.no-image.group.main.task.app.driver = "docker"
job.misspelt.group.main.task.app = { driver = "docker", config = { image = "a", force_pul = true } }
job.flag.group.main.task.app = { driver = "docker", config = { image = "a", init = "yes" } }
job.amount.group.main.task.app = { driver = "docker", config = { image = "a", shm_size = "1g" } }
job.list.group.main.task.app = { driver = "docker", config = { image = "a", args = "-v" } }
job.time.group.main.task.app = {
  driver = "docker"
  config = { image = "a", image_pull_timeout = "10" }
}
job.in-a-record.group.main.task.app = {
  driver = "docker"
  config = { image = "a", auth.usrname = "shop" }
}
job.in-a-list.group.main.task.app = {
  driver = "docker"
  config = { image = "a", mount = [{ type = "bnid", target = "/a" }] }
}
job.port.group.main = {
  network.port.http = {}
  task.app = { driver = "docker", config = { image = "a", ports = ["http", "htps"] } }
}

job.podman.group.main.task.app = { driver = "podman", config = { image = "a", work_dir = "/" } }
job.exec.group.main.task.app = { driver = "exec", config = { command = "a", pid_mode = "hots" } }
job.raw-exec.group.main.task.app = { driver = "raw_exec", config.args = ["-v"] }
job.java.group.main.task.app = { driver = "java", config.args = ["-v"] }
job.qemu.group.main.task.app = {
  driver = "qemu"
  config = { image_path = "a.img", drive_interface = "sata" }
}
