let api = import "../api.jl"

## A `volume_mount` names no volume. Nomad drops the mount, so the task runs without it.
##   both in a group: volume.data = { type = "host", source = "shop-data" }
##   wrong: task.app.volume_mount.data = { volume = null, destination = "/data" }
##   right: task.app.volume_mount.data = { destination = "/data" }
let mount_without_volume = rule("mount-without-volume", "late")

{
  ## The name of one of the group's volumes. The mount's key by default.
  volume: String? & api.keeps_zero & api.names_volume
  ## Where the volume appears inside the task.
  destination: String
  ## Whether the task only reads the volume.
  read_only: Bool ?= false
  ## Which side sees what the other mounts later within the volume.
  propagation_mode: ("private" | "host-to-task" | "bidirectional" | "")
    & api.keeps_zero ?= "private"
  ## Relabels the files for SELinux: `z` to share them between tasks, `Z` for this task alone.
  selinux_label: ("z" | "Z" | "")? & api.key("SELinuxLabel") & api.since("1.8.0")

  assert volume != null else mount_without_volume("is required, or Nomad drops the mount") at volume
}
