# What Nomad's server makes of each block, beyond its schema's defaults.
#
# Each function is under the name of the field that holds the block. It takes the block, the blocks
# around it from the inside out, and the name of the field that holds the nearest of those. It gives
# the fields to replace, with null for those that the server drops.
#
# It may also give `received`: what the block's tasks get from it and from the blocks around it. That
# is never shown, but a change in it restarts them, and a change to a field of the same name is marked
# as the cause.
#
# A test checks the functions' names against the schema, and a debug build checks the fields they give.

let durations = import "../../std/durations.jl"
let lists = import "../../std/lists.jl"
let records = import "../../std/records.jl"
let strings = import "../../std/strings.jl"
let in_force = import "../in_force.jl"
let inheritance = import "../inheritance.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"
let versions = import "../versions.jl"

let or = fn(text, fallback) => if rules.is_set(text) then text else fallback
let positive = fn(number) => if (number ?? 0) > 0 then number else null
let capitals = fn(text) => if text == null then null else strings.upper(text)
# An unknown value keeps its key, so that a change to the others still shows.
let texts = fn(pairs) => {
  for key, value in pairs { if !builtin.is_known_null(value) { "\(key)" = str(value) } }
}

let meta_of = fn(owners) => records.overlay([for owner in owners => texts(owner?.meta ?? {})])

let with_networks = fn(owner) => {
  let all = [if owner.network != null => owner.network] + owner.networks
  network = if all == [] then null else all[0]
  networks = lists.slice(all, 1)
}

let is_default = fn(id) => or(id.name, "default") == "default"

let says_nothing = fn(id) => !id.env && !id.file
  && !lists.any([id.filepath, id.change_mode, id.change_signal, id.service_name], rules.is_set)
  && id.ttl == null && id.extra_claims == []

# Every task has a default identity, which stands apart from the others.
let identities = fn(owner) =>
  [for id in owner.identity => if is_default(id) && !says_nothing(id) => id] +
  [for id in owner.identity => if !is_default(id) => id]

# `around` starts with the service's task or group.
let name_of = fn(s, around) =>
  if len(around) == 2 then services.expanded_name(s, around[1].name, around[0].name, null)
  else services.expanded_name(s, around[2].name, around[1].name, around[0].name)

let merged_restart = fn(outer, own) => if outer == null && own == null then null else {
  limit = if (own?.limit ?? 0) > 0 then own.limit else (outer ?? own).limit
  grace = own?.grace ?? outer?.grace ?? "1s"
  ignore_warnings = own?.ignore_warnings == true || outer?.ignore_warnings == true
}

let is_blank_consul = fn(c) =>
  !rules.is_set(c?.namespace) && !rules.is_set(c?.partition) && or(c?.cluster, "default") == "default"

let base_name = fn(url) => lists.last(strings.split(strings.trim_suffix(url, "/"), "/"))

job = fn(j, _, _parent) => {
  id = null
  namespace = null
  region = null
  name = if j.name == j.id then null else j.name
  priority = if (j.priority ?? 0) == 0 then 50 else j.priority
  node_pool = or(j.node_pool, "default")
  datacenters = if j.datacenters == [] then ["*"] else j.datacenters
  # These count only through the groups.
  update = null
  migrate = null
  reschedule = null
}

group = fn(g, around, _) => in_force.of_group(around[0], g) & with_networks(g) & {
  volume = [for v in g.volume => if v.type in ["host", "csi"] => v]
  # An older server gives this block to every group.
  if versions.before("1.10.0") && is_blank_consul(g.consul) { consul = null }
}

# `cron` is the older spelling of `crons` with one line.
periodic = fn(p, _, _parent) => {
  if rules.is_set(p.cron) && p.crons == [] {
    cron = null
    crons = [p.cron]
  }
}

scaling = fn(s, around, parent) => {
  min = s.min ?? (if parent == "group" then inheritance.count(around[0]) else 0)
  max = s.max ?? -1
}

network = fn(n, _, _parent) => {
  let is_static = fn(p) => (p.static ?? 0) > 0
  port = lists.filter(values(n.port), is_static) +
    lists.filter(values(n.reserved_ports), is_static) +
    lists.filter(values(n.port), fn(p) => !is_static(p))
  reserved_ports = lists.filter(values(n.reserved_ports), fn(p) => !is_static(p))
}

networks = network

task = fn(t, around, _) => {
  restart = in_force.of_task(around[1], around[0], t).restart
  identity = identities(t)
  volume_mount = [for mount in t.volume_mount => if rules.is_set(mount.volume) => mount]
  received.meta = meta_of([around[1], around[0], t])
}

sidecar_task = fn(t, _, _parent) => { identity = identities(t) }

resources = fn(r, _, _parent) => with_networks(r) & {
  cpu = if r.cpu == 0 then null else r.cpu
  cores = if r.cores == 0 then null else r.cores
}

identity = fn(id, around, parent) => {
  change_signal = capitals(id.change_signal)
  if parent != "service" && is_default(id) {
    name = "default"
    aud = null
  }
  if parent == "service" && services.provider_of(around[0]) == "consul" {
    name = null
    service_name = null
  }
}

vault = fn(v, _, _parent) => { change_signal = capitals(v.change_signal) }

template = fn(t, _, _parent) => {
  change_signal = capitals(or(t.change_signal, if t.change_mode == "signal" then "SIGHUP" else null))
}

artifact = fn(a, _, _parent) => {
  destination = a.destination ?? (if a.mode == "file" then "local/\(base_name(a.source))" else "local/")
}

service = fn(s, around, parent) => {
  # A gateway's services are another kind of block.
  if parent in ["group", "task"] {
    name = name_of(s, around)
    check_restart = null
    if parent == "task" { task = or(s.task, around[0].name) }
    if parent == "group" && s.connect?.native == true && len(around[0].task) == 1 {
      task = or(s.task, values(around[0].task)[0].name)
    }
    if s.connect != null { received = { port = str(s.port ?? ""), cluster = or(s.cluster, "default") } }
    if parent == "group" && (s.connect?.sidecar_service ?? s.connect?.gateway) != null {
      received.meta = meta_of([around[1], around[0], s.connect.sidecar_task])
    }
  }
}

# Such a check gets a port whose label is a hash of these, so any change is one to the network.
let has_own_port = fn(c, s) => c.expose && s.connect?.sidecar_service != null
  && !rules.is_set(c.port) && strings.starts_with(c.path ?? "", "/")

let hashed_as_written = [
  "type", "command", "path", "protocol", "method", "body", "notes", "address_mode", "grpc_service"
  "tls_server_name"
]
let hashed_as_settled = [
  "on_update", "success_before_passing", "failures_before_warning", "failures_before_critical"
]

check = fn(c, around, _) => {
  let s = around[0]
  name = or(c.name, "service: \"\(name_of(s, lists.slice(around, 1)))\" check")
  on_update = or(c.on_update, or(s.on_update, "require_healthy"))
  check_restart = merged_restart(s.check_restart, c.check_restart)
  task = if len(around) > 3 || c.task == s.task then null else c.task
  success_before_passing = positive(c.success_before_passing)
  failures_before_warning = positive(c.failures_before_warning)
  failures_before_critical = positive(c.failures_before_critical)
  if has_own_port(c, s) {
    let settled = self
    received = {
      expose = true
      port = ""
      position = [for i, other in values(s.check) => if other.name == c.name => i]
      for field in hashed_as_written { "\(field)" = or(c[field], null) }
      for field in hashed_as_settled { "\(field)" = settled[field] }
      for field in ["interval", "timeout"] { "\(field)" = durations.seconds(c[field]) }
      for field in ["args", "header", "tls_skip_verify", "grpc_use_tls"] { "\(field)" = c[field] }
    }
  }
}

gateway = fn(g, _, _parent) => {
  let p = g.proxy
  let is_blank = p == null || durations.seconds(p.connect_timeout) == 5
    && len(p.envoy_gateway_bind_addresses) + len(p.config) == 0
    && !p.envoy_gateway_bind_tagged_addresses && !p.envoy_gateway_no_default_bind
    && !rules.is_set(p.envoy_dns_discovery_type)
  if is_blank { proxy = null }
}

upstreams = fn(u, _, _parent) => {
  if !rules.is_set(u.mesh_gateway?.mode) { mesh_gateway = null }
}
