# A group's rules for its networks, and for the ports that its tasks ask for in the old way.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"

## A network has a host name or a CNI argument that cannot be used, or a port setting that its mode
## does not allow. Nomad refuses the job.
##   both in a group: network.port.http = { static = 80, ignore_collision = true }
##   wrong: network.mode = "bridge"
##   right: network.mode = "host"
let invalid_network = rule("invalid-network", "error")

## A network has a `hostname`, but the group shares the node's network and so its name. Nomad's
## server takes the job, and the allocation fails on the node.
##   wrong in a group: network = { hostname = "shop" }
##   right: network = { mode = "bridge", hostname = "shop" }
let hostname_on_host_network = rule("hostname-on-host-network", "late")

## Nomad no longer sets bandwidth aside, so a network's `mbits` has no effect.
##   wrong in a group: network = { mbits = 10, port.http = {} }
##   right: network = { port.http = {} }
let ignored_mbits = rule("ignored-mbits", "warn")

let static_of = fn(all) => [for p in all => if ports.is_static(p) => p]

let address = fn(port) =>
  [if port.host_network == "" then "default" else port.host_network, port.static]

let shares_host = fn(network) => !rules.is_set(network.mode) || network.mode == "host"

let is_host_name = fn(name) =>
  name == "."
  || strings.byte_length(strings.trim_suffix(name, ".")) <= 255
    && lists.all(
      strings.split(strings.trim_suffix(name, "."), "."),
      fn(label) => label != "" && strings.byte_length(label) <= 63
    )

let label_taken = fn(port) => rules.duplicate_port(
  "must have a label of its own, but the group has another \"\(port.name ?? "")\"",
  help = "rename or remove one of them"
)

let number_taken = fn(port) => rules.duplicate_port(
  "must differ from the group's other static ports, but \(port.static) is taken",
  help = "use another number, or another `host_network`"
)

{
  let networks = ports.networks_of(self)
  let own = ports.of(networks)
  let of_tasks = ports.of([for t in self.task => for n in ports.networks_of(t.resources) => n])

  # The server does not look at this field in a task's ports.
  for p in own {
    assert p.to == null || p.to >= -1 && p.to <= 65535
    else invalid_network("must be from -1 to 65535, but it is \(p.to)") at p.to
  }

  if len(own) > 1 {
    for p in lists.duplicates(own, fn(p) => p.name ?? "") {
      fail label_taken(p) at p
    }
    for p in lists.duplicates(static_of(own), address) {
      assert p.ignore_collision else number_taken(p) at p.static
    }
  }

  if len(of_tasks) > 0 {
    let labels = rules.names(own)
    for p in of_tasks {
      assert !(p.name in labels) else label_taken(p) at p
    }
    for p in lists.duplicates(lists.unique(static_of(own), address) + static_of(of_tasks), address) {
      assert p.name in labels else number_taken(p) at p.static
    }
  }

  for n in networks {
    if !shares_host(n) {
      for p in ports.of([n]) {
        assert !p.ignore_collision else invalid_network(
          "is only for a network in mode \"host\", but the mode is \"\(n.mode)\""
        ) at p.ignore_collision
      }
    }

    if rules.is_set(n.hostname) {
      if rules.is_interpolated(n.hostname) || is_host_name(n.hostname) {
        assert !shares_host(n) || len(networks) > 1 else hostname_on_host_network(
          "cannot be set while the group shares the node's network",
          help = "remove it, or write `mode = \"bridge\"`"
        ) at n.hostname
      } else {
        fail invalid_network(
          "must be a DNS name, but it is \"\(n.hostname)\"",
          help = "each part between dots has 1 to 63 characters, and the whole at most 255"
        ) at n.hostname
      }
    }

    if n.cni != null {
      for name, value in n.cni.args {
        assert value == null || !strings.contains("\(name)\(value)", ";") else invalid_network(
          "must have no \";\" in its name or value, since that separates CNI's arguments"
        ) at n.cni.args[name]
      }
    }

    if (n.mbits ?? 0) > 0 {
      warn ignored_mbits(
        "is ignored, as Nomad no longer sets bandwidth aside",
        help = "remove it",
        edits = rules.removal
      ) at n.mbits
    }
  }

  if len(networks) > 1 {
    let arguments = [
      for n in networks => for name, value in n.cni?.args ?? {} =>
        if value != null => { args = n.cni.args, name = name }
    ]
    for again in lists.duplicates(arguments, fn(argument) => argument.name) {
      fail invalid_network("is already an argument of another of the group's networks")
      at again.args[again.name]
    }
  }
}
