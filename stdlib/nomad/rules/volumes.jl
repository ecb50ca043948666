# A job's rules for the volumes of its groups, which depend on how many allocations use them.

let lists = import "../../std/lists.jl"
let inheritance = import "../inheritance.jl"
let rules = import "../rules.jl"

## A volume's type is neither "host" nor "csi". Nomad drops the volume in silence, and would refuse
## a mount of it.
##   wrong in a group: volume.data = { source = "shop-data" }
##   right: volume.data = { type = "host", source = "shop-data" }
let ignored_volume = rule("ignored-volume", "warn")

let is_mounted = fn(volume, group) => lists.any(
  values(group.task) + [for s in group.service => s.connect?.sidecar_task],
  fn(t) => lists.any(values(t?.volume_mount ?? {}), fn(m) => m.volume == volume.name)
)

let dropped = fn(volume) =>
  if rules.is_set(volume.type)
  then rules.unknown("a type that Nomad keeps", volume.type, ["host", "csi"], null)
  else {
    message = "is required, or Nomad drops the volume"
    help = "write `type = \"host\"` or `type = \"csi\"`"
  }

let serves_one = fn(volume) =>
  volume.access_mode == "single-node-writer"
  || volume.access_mode == "single-node-reader-only" && volume.read_only
  || volume.access_mode == "multi-node-single-writer" && !volume.read_only

{
  let job = self

  for g in job.group {
    for v in g.volume {
      if v.type != "host" && v.type != "csi" {
        # The server drops the volume in silence, and then refuses any mount of it.
        if is_mounted(v, g) {
          fail rules.invalid_volume(dropped(v)) at v.type
        } else {
          warn ignored_volume(dropped(v)) at v.type
        }
      } else if v.per_alloc {
        if job.type == "system" || job.type == "sysbatch" {
          fail rules.invalid_volume(
            "must be false in a \(job.type) job, whose allocations have no index"
          ) at v.per_alloc
        } else {
          assert inheritance.update_field(job, g, "canary") == 0 else rules.invalid_volume(
            "must be false in a group with canaries, which would share the volumes",
            help = "set `update.canary = 0` in the group"
          ) at v.per_alloc
        }
      } else if v.type == "csi" {
        assert inheritance.count(g) <= 1 || !serves_one(v) else rules.invalid_volume(
          "allows one allocation, but the group has \(inheritance.count(g))",
          help = "set `per_alloc = true` to give each a volume, or choose a mode that shares"
        ) at v.access_mode
      }
    }
  }
}
