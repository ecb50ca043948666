let api = import "../api.jl"

{
  ## The label by which services, drivers and `NOMAD_PORT_…` know the port. Its key by default.
  name: String? & api.key("Label")
  ## The port's number on the node. Left out, Nomad picks a free one.
  static: (Int & late(>= 0) & <= 65535)? & api.key("Value") & api.restarts
  ## The port's number inside the group's network. With -1, it is the same as on the node.
  to: (Int & late(>= -1) & late(<= 65535))? & api.restarts
  ## Which of the node's named networks the port is on.
  host_network: String & api.restarts ?= "default"
  ## Whether others may hold the same static port, for programs that use `SO_REUSEPORT`.
  ignore_collision: Bool & api.since("1.9.0") ?= false
}
