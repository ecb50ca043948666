# The fields that name something declared elsewhere in a job, so that an editor can offer the names.
#
#   values, keys    the fields whose values, or whose keys, are such names, by the declaring file
#   within          the keyed block that declares the names
#   names           what one such block declares
#   under           where they are written, for a template or a block that does not evaluate yet
#   known           in place of those three, names that every job can use

let ports = import "ports.jl"
let rules = import "rules.jl"

[
  {
    values = {
      "blocks/check.jl" = "port"
      "blocks/proxy.jl" = "listener_port"
      "blocks/service.jl" = "port"
      "blocks/sidecar_service.jl" = "port"
      "drivers/docker.jl" = "ports"
      "drivers/podman.jl" = "ports"
    }
    within = "group"
    names = fn(group) => ports.labels(ports.networks_of(group))
    under = "port"
  }
  {
    values = { "blocks/volume_mount.jl" = "volume" }
    keys = { "blocks/task.jl" = "volume_mount" }
    within = "group"
    names = fn(group) => rules.names(group.volume)
    under = "volume"
  }
  { values = { "blocks/task.jl" = "driver" }, known = keys((import "../index.jl").driver) }
]
