# Which ports a group has, for the rules on blocks that refer to one.

let lists = import "../std/lists.jl"
let numbers = import "../std/numbers.jl"
let strings = import "../std/strings.jl"
let rules = import "rules.jl"

## A group's service, a check, an exposed path or a driver's `ports` names a port that the group
## does not declare. Nomad's server takes the job, and the allocation fails on the node.
##   both in a group: network.port.http = {}
##   wrong: service.shop.port = "htpp"
##   right: service.shop.port = "http"
unknown_port_label = rule("unknown-port-label", "late")

let of_one = fn(network) => values(network.port) + values(network.reserved_ports)

let proxy_labels = fn(name) =>
  ["connect-proxy-\(name)", "connect-terminating-\(name)", "connect-mesh-\(name)-lan"]

# A proxy's label is made from the service's name, which Nomad may have yet to work out.
let is_proxy_of = fn(label, name) =>
  if rules.is_final(name) then label in proxy_labels(name)
  else strings.starts_with(label, "connect-")

## The port that a service or check names, as text: empty if it names none.
label_of = fn(block) => str(block.port ?? "")

## Whether a label is in fact a port number.
is_number = fn(label) => numbers.parse_int(label) != null

## Whether a label is a number that a port can have.
is_in_range = fn(label) => is_number(label) && numbers.parse_int(label) >= 0
  && numbers.parse_int(label) <= 65535

## A block's `network` and `networks` as one list.
networks_of = fn(block) =>
  if block.network == null then block.networks else [block.network] + block.networks

## Whether that list has any.
has_networks = fn(block) => block.network != null || len(block.networks) > 0

## The networks' ports.
of = fn(networks) =>
  if len(networks) == 1 then of_one(networks[0]) else [for n in networks => for p in of_one(n) => p]

## The labels of the networks' ports.
labels = fn(networks) => rules.names(of(networks))

## The labels of the ports that a task asks for in the old way, under its `resources`.
task_labels = fn(task) => labels(networks_of(task.resources))

## Whether the port has a fixed number on the node.
is_static = fn(port) => (port.static ?? 0) > 0

## The labels of the networks' static ports.
static_labels = fn(networks) => lists.flat_map(networks, fn(n) =>
  rules.names([for p in n.port => if is_static(p) => p]) + rules.names(n.reserved_ports)
)

## Whether Nomad adds a port with this label for the Connect proxy of one of the group's services.
is_injected = fn(label, services) => lists.any(values(services), fn(s) =>
  s.connect != null
  && (
    if rules.is_set(s.connect.sidecar_service?.port)
    then label == str(s.connect.sidecar_service.port)
    else is_proxy_of(label, s.name)
  )
)

## Whether the label is one of the `known`, or one that Nomad adds for the services.
exists = fn(label, known, services) => label in known || is_injected(label, services)

## Whether the node will make sense of a label: it exists, is a number, or is filled in there.
resolves = fn(label, known, services) =>
  label == ""
  || exists(label, known, services)
  || is_number(label)
  || rules.is_interpolated(label)

# Docker's own "8080:80" and "80" are numbers, for which a label of the same text would do nothing.
let declared_as = fn(label, parts) =>
  if parts == null then "`network.port.\(rules.as_key(label)) = {}`"
  else if parts[1] == null then "`network.port.http.to = \(parts[2])`, and use that label"
  else "`network.port.http = { static = \(parts[1]), to = \(parts[2]) }`, and use that label"

## The help for a port that the group lacks.
how_to_declare = fn(label) => "declare it in the group: " +
  declared_as(label, builtin.captures(label, '^(?:([1-9][0-9]*):)?([1-9][0-9]*)$'))

## The message for a label that is not one of the `known`.
undeclared = fn(label, known) =>
  rules.unknown("the label of a port in the group's network", label, known, how_to_declare(label))
