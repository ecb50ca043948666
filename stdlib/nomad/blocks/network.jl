let strings = import "../../std/strings.jl"
let kinds = import "../../std/values.jl"
let api = import "../api.jl"
let ports = import "../ports.jl"
let types = import "../types.jl"
let Port = import "port.jl"

let Mode = "host" | "bridge" | "none" | "" | satisfies(
  "\"cni/NAME\"",
  fn(mode) => kinds.is_string(mode) && strings.starts_with(mode, "cni/")
)

let Dns = {
  ## The name servers' addresses.
  servers: List(String)
  ## The domains in which to look for short names.
  searches: List(String)
  ## Options for the resolver, as in `resolv.conf`.
  options: List(String)
}

let Cni = {
  ## Arguments for the CNI plugins.
  args: types.Pairs & api.attribute
}

{
  ## Whether the tasks use the node's network (`host`, as by default) or one of their own.
  mode: (String & late(Mode))? & api.restarts
  ## The ports to set aside on the node, by label.
  port: Map(Port)
    & api.some("ReservedPorts", ports.is_static)
    & api.key("DynamicPorts")
    & api.labelled
    & api.ordered
    & api.restarts_if_added
  ## An old way to write static ports: use `port` with `static`.
  reserved_ports: Map(Port) & api.labelled & api.ordered & api.restarts_if_added
  ## The host name within the group's own network.
  hostname: String? & api.restarts
  ## How the tasks look up names. Left out, they do as the node does.
  dns: Dns? & api.key("DNS") & api.restarts
  ## Settings for the plugins that build the network.
  cni: Cni? & api.key("CNI") & api.restarts & api.since("1.8.2")
  ## The node's interface. Nomad chooses it, and ignores this.
  device: String? & api.discarded
  ## The interface's block of addresses. Nomad fills it in when it places the group.
  cidr: String? & api.key("CIDR")
  ## The interface's address. Nomad fills it in when it places the group.
  ip: String? & api.key("IP")
  ## Bandwidth in megabits a second. Deprecated: Nomad no longer sets any aside.
  mbits: Int? & api.key("MBits") & api.restarts

  port.[key].name ?= key
  reserved_ports.[key].name ?= key
}
