let api = import "../api.jl"

{
  ## The name of one of the group's volumes. The mount's key by default.
  volume: String?
  ## Where the volume appears inside the task.
  destination: String
  ## Whether the task only reads the volume.
  read_only: Bool ?= false
  ## Which side sees what the other mounts later within the volume.
  propagation_mode: "private" | "host-to-task" | "bidirectional" | "" ?= "private"
  ## Relabels the files for SELinux: `z` to share them between tasks, `Z` for this task alone.
  selinux_label: ("z" | "Z" | "")? & api.key("SELinuxLabel")

  assert volume != null else late("is required, or Nomad drops the mount") at volume
}
