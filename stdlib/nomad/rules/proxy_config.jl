# The contract on a `sidecar_task`'s `config`, which depends on the drivers of the group's tasks.

let drivers = import "../drivers.jl"
let images = import "../drivers/images.jl"
let rules = import "../rules.jl"

let own_options = {
  docker = { image: images.DockerName? } & import "../drivers/docker.jl"
  podman = { image: images.PodmanName? } & import "../drivers/podman.jl"
}

fn(group, connect) => (
  let used = [for t in group.task => t.driver],
  let usual = if "podman" in used && !("docker" in used) then "podman" else "docker",
  let driver = connect.sidecar_task.driver,
  # Nomad adds the options to its own, unless the driver is another than it would have chosen.
  if connect.native then { .. }
  else if !rules.is_set(driver) || driver == usual then late(own_options[usual])
  else if driver in drivers then late(drivers[driver])
  else { .. }
)
