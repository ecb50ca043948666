# PostgreSQL on a CSI volume. Create the volume `postgres` first, and then:
#
#     nomad var put nomad/jobs/postgres password=…
#     jobc run database.jl --var memory=4096

## The task's memory in MB. PostgreSQL's buffers follow it.
var.memory: Int & >= 512 ?= 2048

job.postgres.group.db = {
  # The volume takes one writer. jobc refuses an overlay that asks for more.
  count: <= 1 = 1

  volume.data = {
    type = "csi"
    source = "postgres"
    access_mode = "single-node-writer"
    attachment_mode = "file-system"
    mount_options = { fs_type = "ext4", mount_flags = ["noatime"] }
  }

  network.port.db.to = 5432
  service.postgres = {
    provider = "nomad"
    port = "db"
    check.listening = { type = "tcp", interval = "10s", timeout = "2s" }
  }

  task.postgres = {
    driver = "docker"
    config = {
      image = "postgres:17.2"
      ports = ["db"]
      args = ["-c", "shared_buffers=\(std.floor(var.memory / 4))MB"]
    }
    resources = { cpu = 1000, memory = var.memory }

    volume_mount.data.destination = "/srv/postgres"
    # A folder below the mount, since initdb refuses one that holds `lost+found`.
    env.PGDATA = "\(volume_mount.data.destination)/data"

    # The node reads the password, so it is in neither this file nor the JSON.
    template."secrets/db.env" = {
      env = true
      data = """
        {{ with nomadVar "nomad/jobs/postgres" }}
        POSTGRES_PASSWORD={{ .password.Value | toJSON }}
        {{ end }}
        """
    }

    # PostgreSQL's fast shutdown, with time for a last checkpoint.
    kill_signal = "SIGINT"
    kill_timeout = "30s"
  }
}
