# How a driver's `config` fits the job around it. The node finds out when it starts the task.

let strings = import "../../std/strings.jl"
let kinds = import "../../std/values.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"

## A driver's `port_map` maps the ports of a task's own network, and the task has none. Nomad's
## server takes the job, and the driver refuses to start the task.
##   wrong in a group: task.app.config.port_map.http = 80
##   right: network.port.http.to = 80
##   right: task.app.config.ports = ["http"]
let port_map_without_network = rule("port-map-without-network", "late")

## Docker's `ports` names a port that the group does not declare. The task starts only because its
## container joins another network, where Docker publishes no ports.
##   both in a group: network.mode = "bridge"
##   both: task.app.config.ports = ["http"]
##   right: network.port.http.to = 80
let ignored_port_label = rule("ignored-port-label", "warn")

## Docker's `port_map` is set beside `ports`, in a task with no network of its own. The driver
## ignores it, so nothing is mapped.
##   wrong in a group: network.port.http = {}
##   right: network.port.http.to = 80
##   wrong: task.app.config = { ports = ["http"], port_map.http = 80 }
##   right: task.app.config = { ports = ["http"] }
let ignored_port_map = rule("ignored-port-map", "warn")

let is_declared = fn(label, known, group, task) =>
  ports.exists(label, known, group.service)
  || rules.is_interpolated(label)
  || label in ports.task_labels(task)

# Docker publishes nothing for a container that joins another's network.
let ignores_ports = fn(group, task) =>
  task.driver == "docker" && (
    if rules.is_set(task.config.network_mode)
    then strings.starts_with(str(task.config.network_mode), "container:")
    else !((group.network?.mode ?? "") in ["", "host"])
  )

let has_entries = fn(value) => (kinds.is_record(value) || kinds.is_list(value)) && len(value) > 0

let no_network_to_map = {
  message = "is only for the ports of a task's own network, and this task has none"
  help = "set `to` on the group's port, and list its label in `ports`"
}

{
  let job = self

  for g in job.group {
    let labels = ports.labels(ports.networks_of(g))

    for t in g.task {
      if t.driver == "docker" || t.driver == "podman" {
        if t.config?.ports != null && kinds.is_list(t.config.ports) {
          for i, port in t.config.ports {
            if !is_declared(str(port), labels, g, t) {
              if ignores_ports(g, t) {
                warn ignored_port_label(ports.undeclared(str(port), labels)) at t.config.ports[i]
              } else {
                fail ports.unknown_port_label(ports.undeclared(str(port), labels))
                at t.config.ports[i]
              }
            }
          }
        }

        if t.config?.port_map != null
          && has_entries(t.config.port_map)
          && !ports.has_networks(t.resources) {
          if t.driver == "docker" && has_entries(t.config.ports) {
            warn ignored_port_map(no_network_to_map) at t.config.port_map
          } else {
            fail port_map_without_network(no_network_to_map) at t.config.port_map
          }
        }
      }
    }
  }
}
