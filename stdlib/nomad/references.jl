# Where the names are declared that notes such as `api.names_port` refer to, so that an editor can
# offer them.
#
#   within   the keyed block that declares the names
#   names    the names that one such block declares
#   under    the field whose keys they are, for a template or a block that does not evaluate yet
#   known    in place of those three, names that every job can use
#   provider in place of them all, whose services in the project they are

let ports = import "ports.jl"
let rules = import "rules.jl"

port = {
  within = "group"
  names = fn(group) => ports.labels(ports.networks_of(group))
  under = "port"
}

volume = {
  within = "group"
  names = fn(group) => rules.names(group.volume)
  under = "volume"
}

service.provider = "consul"

driver.known = keys(import "drivers.jl")
