let numbers = import "../../std/numbers.jl"
let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"

let is_uid = fn(text) => text =~ '^[0-9]{1,5}$' && numbers.parse_int(text) <= 65535

let user_number = fn(test) =>
  (String | Int) & satisfies("a user's number, up to 65535", fn(uid) => test(str(uid)))

let Uid = user_number(is_uid)
let OptionalUid = user_number(fn(text) => text == "" || is_uid(text))

let byte = '(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])'
let ipv4_block = "(\(byte)\\.){3}\(byte)/(3[0-2]|[12]?[0-9])"
let ipv6_block = '[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*/(12[0-8]|1[01][0-9]|[1-9]?[0-9])'

let Cidr =
  rules.matching("a block of addresses, such as \"10.0.0.0/8\"", "^(\(ipv4_block)|\(ipv6_block))$")

{
  ## The user that the proxy runs as, whose traffic is left alone. Left out, the node decides.
  uid: OptionalUid? & api.key("UID")
  ## The port at which the proxy takes outgoing traffic. Left out, the node decides.
  outbound_port: types.PortNumber?
  ## Ports that callers reach directly: numbers, or the labels of static ports.
  exclude_inbound_ports: List(types.PortLabel) & api.unordered
  ## Ports that the tasks reach directly.
  exclude_outbound_ports: List(types.PortNumber) & api.unordered
  ## Blocks of addresses that the tasks reach directly.
  exclude_outbound_cidrs: List(Cidr) & api.key("ExcludeOutboundCIDRs") & api.unordered
  ## Further users whose traffic is left alone.
  exclude_uids: List(Uid) & api.key("ExcludeUIDs") & api.unordered
  ## Whether to do without Consul as the group's name server.
  no_dns: Bool & api.key("NoDNS") ?= false
}
