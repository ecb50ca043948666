# What the rules of a service, its task, its group and its job all need to know about services.

let lists = import "../std/lists.jl"
let patterns = import "../std/patterns.jl"
let strings = import "../std/strings.jl"
let ports = import "ports.jl"
let rules = import "rules.jl"
let versions = import "versions.jl"

## Two services of one group or task have the same name and the same port. Nomad cannot tell them
## apart, and refuses the job.
##   wrong in a group: service = { shop = {}, cart.name = "shop" }
##   right: service = { shop = {}, cart = {} }
let duplicate_service = rule("duplicate-service", "error")

## A health check lacks a field that its type needs, or has one that does not work for its type or
## where it stands. Nomad refuses the job.
##   both in a group: network.port.http = {}
##   both: service.shop.port = "http"
##   both: service.shop.check.up = { type = "http", interval = "10s", timeout = "2s" }
##   right: service.shop.check.up.path = "/health"
invalid_check = rule("invalid-check", "error")

## A `check_restart` has a negative value, or contradicts the `on_update` of its check. Nomad
## refuses the job.
##   both in a group: network.port.http = {}
##   both: service.shop.port = "http"
##   both: service.shop.check.up = { type = "tcp", interval = "10s", timeout = "2s" }
##   wrong: service.shop.check.up.check_restart.limit = -1
##   right: service.shop.check.up.check_restart.limit = 3
invalid_check_restart = rule("invalid-check-restart", "error")

## A `connect` block is incomplete, or does not fit the network, the names or the tasks of its
## group. Nomad cannot set up the proxy, and refuses the job.
##   both in a group: service.shop = { port = 8080, connect.sidecar_service = {} }
##   right: network.mode = "bridge"
invalid_connect = rule("invalid-connect", "error")

## A Connect gateway lacks a part that its kind needs, or has parts that exclude each other. Nomad
## refuses the job.
##   both in a group: network.mode = "bridge"
##   wrong: service.edge.connect.gateway = {}
##   right: service.edge.connect.gateway = { terminating.service.billing = {} }
invalid_gateway = rule("invalid-gateway", "error")

## A service's fields contradict each other, or do not suit the group or task that holds it. Nomad
## refuses the job.
##   wrong in a group: service.shop = { address = "example.com", address_mode = "host" }
##   right: service.shop = { address = "example.com" }
invalid_service = rule("invalid-service", "error")

## A service's name becomes a label in DNS, so it can have at most 63 letters, digits and inner
## dashes. Nomad refuses any other.
##   wrong in a group: service.shop_front = {}
##   right: service.shop-front = {}
invalid_service_name = rule("invalid-service-name", "error")

## A service or check lacks the port that it needs, or one in a task names a port that it cannot
## use. Nomad refuses the job.
##   both in a group: task.app.service.shop.port = "http"
##   right: network.port.http = {}
invalid_service_port = rule("invalid-service-port", "error")

let repaired = fn(name) =>
  patterns.regex_replace(patterns.regex_replace(name, '[^a-zA-Z0-9]+', "-"), '^-|-$', "")

## Whether the name can be a label in DNS.
is_valid_name = fn(name) =>
  strings.byte_length(name) <= 63
  && name != ""
  && rules.is_plain(name, "")
  && !builtin.starts_with(name, "-")
  && !builtin.ends_with(name, "-")

## The message for a name that cannot be a label in DNS.
invalid_name = fn(name) => invalid_service_name(
  "must be at most 63 letters, digits and inner dashes, but it is \"\(name)\"",
  help = if is_valid_name(repaired(name)) then "write `name = \"\(repaired(name))\"`" else null,
  fix = if is_valid_name(repaired(name)) then repaired(name) else null
)

## What the server puts for each `${NAME}` in the name of a service.
name_parts = fn(job, group, task) => {
  BASE = "\(job)-\(group)-\(task ?? "group")"
  JOB = job
  TASKGROUP = group
  TASK = task ?? "group"
}

## The name that the server stores, for a service in the given job, group and task (or null).
expanded_name = fn(service, job, group, task) =>
  if rules.is_set(service.name) then lists.fold(
    [for part, text in name_parts(job, group, task) => ["${\(part)}", text]],
    service.name,
    fn(name, pair) => strings.replace(name, pair[0], pair[1])
  )
  else strings.join([job, group, if task != null => task], "-")

## The name that the server checks.
full_name = fn(service, job, group, task) =>
  if rules.is_set(service.name)
  then rules.with_stand_ins(expanded_name(service, job, group, task), "ENV-VAR")
  else expanded_name(service, job, group, task)

## Who keeps the service's registration.
provider_of = fn(service) => if service.provider == "nomad" then "nomad" else "consul"

## Whose services each of these functions of templates looks up.
provider_by_lookup = { service = "consul", connect = "consul", nomadService = "nomad" }

## The services that have both the name and the port of an earlier one.
repeated = fn(services) =>
  if len(services) < 2 then []
  else lists.duplicates(values(services), fn(s) => "\(s.name ?? "") \(ports.label_of(s))")

## The message for each of the `repeated`.
repeated_message =
  duplicate_service("must differ from the other services here in its name or its port")

## Whether the check connects to a port.
needs_port = fn(check) => check.type in ["http", "tcp", "grpc"]

## Whether the service has a Connect sidecar.
has_sidecar = fn(service) => service.connect?.sidecar_service != null

let ipv6_mode_since = "1.10.4"

## Whether the target has `address_mode = "alloc_ipv6"`.
has_ipv6_mode = !versions.before(ipv6_mode_since)

## The message for a target that lacks it.
needs_ipv6_mode = versions.needs(ipv6_mode_since, "is \"alloc_ipv6\"", "use \"alloc\"")

## Whether a network in this mode is the group's own, as a sidecar needs.
is_isolated = fn(mode) => mode == "bridge" || strings.starts_with(mode, "cni/")

## A group's tasks, and each `sidecar_task` that Nomad makes one of and holds to the same limits.
tasks_and_proxies = fn(group) => values(group.task) + [
  for s in group.service => if s.connect?.sidecar_task != null && !s.connect.native =>
    s.connect.sidecar_task
]

## The upstreams of the sidecars of a list of services.
upstreams = fn(services) =>
  lists.flat_map(services, fn(s) => values(s.connect?.sidecar_service?.proxy?.upstreams ?? {}))

## Where the sidecar listens for an upstream.
listener_of = fn(upstream) =>
  if rules.is_set(upstream.local_bind_socket_path) && !versions.before("1.8.1")
  then upstream.local_bind_socket_path
  else "\(upstream.local_bind_address ?? ""):\(upstream.local_bind_port ?? 0)"

## The field that says where the sidecar listens for an upstream.
listener_field = fn(upstream) =>
  if rules.is_set(upstream.local_bind_socket_path) then "local_bind_socket_path"
  else "local_bind_port"

## Whether Nomad may add a task of this name to run the Connect proxy of one of the services.
is_proxy_task = fn(name, services) => lists.any(values(services), fn(s) =>
  s.connect != null
  && (name == s.connect.sidecar_task?.name || strings.starts_with(name, "connect-"))
)

## A service with `provider = "nomad"` uses something that only Consul provides, such as Connect or
## a script check. Nomad refuses the job.
##   both in a group: network.mode = "bridge"
##   both: service.shop = { port = 8080, connect.sidecar_service = {} }
##   wrong: service.shop.provider = "nomad"
##   right: service.shop.provider = "consul"
let needs_consul = rule("needs-consul", "error")

## The message for something that a service with `provider = "nomad"` cannot have.
consul_only = fn(clause) => needs_consul(
  "\(clause) only where the service's provider is Consul",
  help = "remove it, or set `provider = \"consul\"`"
)
