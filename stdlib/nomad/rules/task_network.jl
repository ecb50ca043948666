# A `network` in a task's `resources`, and how it moves to the group.

let kinds = import "../../std/values.jl"
let lists = import "../../std/lists.jl"
let ports = import "../ports.jl"

## A `network` under a task's `resources` is deprecated. The group's `network` replaces it.
##   wrong in a group: task.app.resources.network.port.http = {}
##   right: network.port.http = {}
let deprecated_task_network = rule("deprecated-task-network", "warn")

let moved_port = fn(group, label, port, maps) => (
  let target = [group, "network", "port", label],
  let copied = fn(name) => { set = target + [name], from = [port, name] },
  let fields = [
    if port.static != null => copied("static")
    if port.to != null => copied("to")
    for map in maps => if label in map => { set = target + ["to"], from = [map, label] }
    if port.host_network != "default" => copied("host_network")
  ],
  if fields == [] then [{ set = target, to = {} }] else fields
)

# A container gets every port of its task's network, but only those of the group's that it lists.
let edits = fn(group, task) => (
  let network = task.resources.network,
  let written = task.config?.port_map ?? [],
  let maps = if kinds.is_list(written) then written else [written],
  let labels = keys(network.port),
  let listed = task.config?.ports ?? [],
  let in_tasks = lists.flat_map(values(group.task), ports.task_labels),
  let taken = ports.labels(ports.networks_of(group)) + lists.duplicates(in_tasks),
  let is_plain = len(task.resources.networks) == 0 && len(network.reserved_ports) == 0
    && network.dns == null && (network.mode ?? "") in ["", "host"]
    && kinds.is_list(listed) && lists.all(maps, kinds.is_record)
    && !lists.any(labels, fn(label) => label in taken)
    && (maps == [] || task.driver in ["docker", "podman"]),
  if network == null || !is_plain then []
  else [
    { remove = [task.resources, "network"] }
    if maps != [] => { remove = [task.config, "port_map"] }
    for label, port in network.port => for edit in moved_port(group, label, port, maps) => edit
    if labels != [] && task.driver in ["docker", "podman"] =>
      { set = [task, "config", "ports"], to = lists.unique(listed + labels) }
  ]
)

## The message for a task that has a network, which leads on from the task's `resources`.
deprecated = fn(group, task) => {
  message = deprecated_task_network(
    "is deprecated in a task",
    help = "move it to the group's `network`, where a port's `to` replaces the driver's `port_map`",
    edits = edits(group, task)
  )
  below = if task.resources.network != null then ["network"] else ["networks", 0]
}
