# How a driver's `config` fits the job around it. The node finds out when it starts the task.

let strings = import "../../std/strings.jl"
let kinds = import "../../std/values.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"
let variables = import "../variables/old.jl"

## A `${…}` in a driver's `config` cannot be parsed. Nomad's server takes the job, and the node
## fails the task before it starts.
##   wrong in a task: config.args = ["sh", "-c", "serve ${PORT:-80}"]
##   right: config.args = ["sh", "-c", "serve $${PORT:-80}"]
let interpolation_syntax = rule("interpolation-syntax", "late")

## A `${…}` in a driver's `config` calls a function that nodes do not have. Nomad's server takes the
## job, and the node fails the task before it starts.
##   wrong in a task: config.args = ["${title(NOMAD_TASK_NAME)}"]
##   right: config.args = ["${upper(NOMAD_TASK_NAME)}"]
let unknown_runtime_function = rule("unknown-runtime-function", "late")

## A `${…}` in a driver's `config` reads a variable that neither the job nor the node sets. Nomad's
## server takes the job, and the node fails the task before it starts.
##   both in a task: env.MODE = "live"
##   wrong: config.args = ["${MOED}"]
##   right: config.args = ["${MODE}"]
let unknown_runtime_variable = rule("unknown-runtime-variable", "late")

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

## A `${…}` in a driver's `config` reads a variable that nothing in the job sets. The task starts
## only if the node's own environment has it, which its name makes unlikely.
##   both: job.shop.group.web.task.app = { driver = "exec", config.command = "/bin/${name}" }
##   right: job.shop.group.web.task.app.env.name = "shop"
let unlikely_runtime_variable = rule("unlikely-runtime-variable", "warn")

let functions = [
  "abs", "coalesce", "concat", "hasindex", "int", "jsondecode", "jsonencode", "length", "lower"
  "max", "min", "reverse", "strlen", "substr", "upper"
]

let node_fields = [
  "node.unique.id", "node.unique.name", "node.datacenter", "node.region", "node.class", "node.pool"
]

let is_node_field = fn(path) =>
  path in node_fields
  || path == "node"
  || strings.starts_with(path, "node.attr")
  || strings.starts_with(path, "node.meta")

let placed = fn(words, mention) =>
  { message = words.message, help = words.help, below = mention.below, bytes = mention.bytes }

let unknown_function = fn(call) => placed({
  message = "calls `\(call.name)`, which the node does not have"
  help = "it has only \(strings.join(functions, ", "))"
}, call)

let unknown_node_field = fn(variable) =>
  placed({
    message = "reads `\(variable.path)`, which nodes do not have"
    help = "choose from \(strings.join(node_fields, ", "))"
  }, variable)

# By custom, what a node's environment holds is in capitals, and is not Nomad's own.
let is_unlikely_on_a_node = fn(name) =>
  name != strings.upper(name) && !strings.ends_with(name, "_proxy")
  || strings.starts_with(name, "NOMAD_") && name != "NOMAD_ADDR"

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
      let found = builtin.interpolations(t.config)

      for flaw in found.flaws {
        fail interpolation_syntax(flaw) at t.config
      }
      for call in found.calls {
        assert call.name in functions
        else unknown_runtime_function(unknown_function(call)) at t.config
      }
      for v in found.variables {
        if v.name == "node" {
          assert is_node_field(v.path)
          else unknown_runtime_variable(unknown_node_field(v)) at t.config
        } else if !variables.is_standard(v.name) && !variables.may_exist(v.name, job, g, t) {
          let missing = placed(variables.missing(v.name, job, g, t), v)
          if !variables.may_be_inherited(v.name, t) {
            fail unknown_runtime_variable(missing) at t.config
          } else if is_unlikely_on_a_node(v.name) {
            warn unlikely_runtime_variable(missing) at t.config
          }
        }
      }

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
          && len(ports.networks_of(t.resources)) == 0 {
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
