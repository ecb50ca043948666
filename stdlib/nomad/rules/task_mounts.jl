# A group's rules on whether its tasks can use the volumes that they mount.

let option = import "../drivers/option.jl"

## A task has a `volume_mount` that its driver cannot make: raw_exec and qemu mount nothing, and
## Docker needs an absolute destination. Nomad's server takes the job, and the node fails the task.
##   both in a group: volume.data = { type = "host", source = "shop-data" }
##   wrong: task.app.volume_mount.data.destination = "data"
##   right: task.app.volume_mount.data.destination = "/data"
let impossible_volume_mount = rule("impossible-volume-mount", "late")

## A `volume_mount` says `read_only = false`, but the group asks for the volume as read-only. The
## stricter of the two holds, so the task cannot write.
##   both in a group: task.app.volume_mount.data = { destination = "/data", read_only = false }
##   wrong: volume.data = { type = "host", source = "shop-data", read_only = true }
##   right: volume.data = { type = "host", source = "shop-data" }
let read_only_volume = rule("read-only-volume", "warn")

{
  let read_only = [for v in self.volume => if v.read_only => v.name]

  if len(self.volume) > 0 {
    for t in self.task {
      for m in t.volume_mount {
        assert t.driver != "raw_exec" && t.driver != "qemu" else impossible_volume_mount(
          "cannot be made by the \(t.driver) driver",
          help = "use a driver that mounts volumes, such as exec, or the volume's path on the node"
        ) at m

        assert t.driver != "docker" || !option.is_relative(m.destination)
        else impossible_volume_mount(
          "must be an absolute path in a Docker container, but it is \"\(m.destination)\"",
          fix = "/" + m.destination
        ) at m.destination

        if !m.read_only && m.volume in read_only && builtin.is_spelt_out(m.read_only) {
          warn read_only_volume(
            "is false, but the group's volume \"\(m.volume)\" is read-only, and so is the mount",
            help = "remove `read_only` from the volume if the task has to write"
          ) at m.read_only
        }
      }
    }
  }
}
