# What a job shows to the other jobs of its project. docs/projects.md describes each field.
#
# A part that cannot be computed arrives as null. Each entry of a list is therefore a record whose
# fields fail by themselves, and what decides how many entries there are goes through `or_null`.

let lists = import "../../std/lists.jl"
let patterns = import "../../std/patterns.jl"
let strings = import "../../std/strings.jl"
let comparisons = import "../comparisons.jl"
let inheritance = import "../inheritance.jl"
let rules = import "../rules.jl"
let service_facts = import "../services.jl"
let variables = import "../variables.jl"
let running = import "../templates/running.jl"
let about_traefik = import "about_traefik.jl"

let or_else = fn(text, fallback) => if rules.is_set(text) then text else fallback

# The job alone decides these variables. Any other `${…}` stays as it is written.
let settled = '\$\{NOMAD_(JOB_NAME|JOB_ID|GROUP_NAME|TASK_NAME|META_[\w.-]+)\}'

let filled = fn(text, job, place) =>
  if !rules.is_interpolated(text) then text
  else lists.fold(patterns.find_all(text, settled), text, fn(so_far, written) => (
    let value = variables.value(strings.substring(written, 2, -1), job, place.group, place.task, null),
    if value in [null, false] then so_far else strings.replace(so_far, written, value)
  ))

let service = fn(job, place, key, s) => {
  name = filled(service_facts.expanded_name(s, job.name, place.group.name, place.task?.name), job, place)
  provider = service_facts.provider_of(s)
  tags = [for tag in s.tags + s.canary_tags => filled(tag, job, place)]
  has_open_tags = s.enable_tag_override
  is_in_mesh = s.connect != null
  gateway_to = [for it in s.connect?.gateway?.terminating?.service ?? {} => it.name]
  group = place.group.name
  at = place.at + ["service", key, "name"]
}

let upstreams_of = fn(job, place, key, s) => (
  let start = place.at + ["service", key, "connect"],
  [
    for label, it in s.connect?.sidecar_service?.proxy?.upstreams ?? {} => {
      name = filled(it.destination_name, job, place)
      is_remote = it.destination_type == "prepared_query" || lists.any(
        [it.datacenter, it.destination_peer, it.destination_partition, it.destination_namespace],
        fn(where) => !(where in [null, "", "default"])
      )
      group = place.group.name
      at = start + ["sidecar_service", "proxy", "upstreams", label, "destination_name"]
    }
    for port, listener in s.connect?.gateway?.ingress?.listener ?? {} =>
      for label, it in listener.service => if builtin.or_null(it.name) != "*" => {
        name = it.name
        is_remote = false
        group = place.group.name
        at = start + ["gateway", "ingress", "listener", port, "service", label, "name"]
      }
  ]
)

let variable_functions = ["nomadVar", "nomadVarExists"]

let lookups_in = fn(task, file) =>
  if file.data != null && file.data =~ '\b(service|connect|nomadService|nomadVar(Exists)?)\s+["`$(.0-9]|\|\s*(service|connect|nomad)'
  then running.run(task, file).lookups
  else []

let lookup = fn(place, key, call) => {
  let parts = patterns.captures(call.argument, '^(?:([^?@~|]*)\.)?([^?@~|]*)([^|]*)')
  function = call.name
  provider = service_facts.provider_by_lookup[call.name]
  name = parts[2]
  tag = parts[1] ?? ""
  is_remote = parts[3] =~ '[?@]'
  group = place.group.name
  at = place.at + ["template", key, "data"]
  bytes = call.bytes
}

# A query is `PATH@NAMESPACE.REGION`.
let variable = fn(query, own_namespace) => {
  let parts = patterns.captures(query, '^\s*/*([^@]*?)/*\s*(?:@([^.]*).*)?$')
  path = parts[1]
  namespace = or_else(parts[2], own_namespace)
}

let ports_of = fn(place) => (
  let holder = place.task?.resources ?? place.group,
  let start = place.at + [if place.task != null => "resources"],
  let networks = [
    if holder.network != null => { network = holder.network, at = start + ["network"] }
    for index, it in holder.networks => { network = it, at = start + ["networks", index] }
  ],
  [
    for it in networks => for field in ["port", "reserved_ports"] => for key, port in it.network[field] => {
      label = port.name
      static = port.static ?? 0
      host_network = or_else(port.host_network, "default")
      ignore_collision = port.ignore_collision
      group = place.group.name
      at = it.at + [field, key]
    }
  ]
)

let constraint = fn(c) => {
  attribute = c.attribute ?? ""
  operator =
    if c.operator in comparisons.equal then "="
    else if c.operator in comparisons.unequal then "!="
    else c.operator
  value = str(c.value ?? "")
}

fn(job) => (
  let of_groups = [for key, g in job.group => { group = g, task = null, at = ["group", key] }],
  let of_tasks = [
    for it in of_groups => for key, t in it.group.task =>
      { group = it.group, task = t, at = it.at + ["task", key] }
  ],
  let registered = [
    for it in of_groups + of_tasks => for label, s in (it.task ?? it.group).service =>
      { place = it, key = label, block = s, about = service(job, it, label, s) }
  ],
  let calls = [
    for it in of_tasks => for label, file in builtin.or_null(it.task.template) ?? {} =>
      for found in builtin.or_null(lookups_in(it.task, file)) ?? [] =>
        { place = it, key = label, call = found }
  ],
  {
    id = job.id
    name = job.name
    namespace = or_else(job.namespace, "default")
    region = or_else(job.region, "global")
    type = job.type
    is_periodic = job.periodic?.enabled ?? false
    datacenters = if len(job.datacenters) == 0 then ["*"] else job.datacenters
    node_pool = or_else(job.node_pool, "default")
    meta = job.meta
    groups = [
      for it in of_groups => {
        name = it.group.name
        count = inheritance.count(it.group)
        constraints = [
          for holder in [job, it.group] + values(it.group.task) => for c in holder.constraints => constraint(c)
        ]
        at = it.at
      }
    ]
    services = [for it in registered => it.about]
    lookups = [for it in calls => if it.call.name in service_facts.provider_by_lookup => lookup(it.place, it.key, it.call)]
    upstreams = [for it in registered => for found in upstreams_of(job, it.place, it.key, it.block) => found]
    "variables" = [
      for it in calls => if it.call.name in variable_functions =>
        variable(it.call.argument, namespace) & {
          group = it.place.group.name
          at = it.place.at + ["template", it.key, "data"]
          bytes = it.call.bytes
        }
      for it in of_tasks => for key, secret in it.task.secret => if builtin.or_null(secret.provider) == "nomad" =>
        variable(secret.path, secret.config?.namespace ?? namespace) & {
          group = it.group.name
          at = it.at + ["secret", key, "path"]
          bytes = null
        }
    ]
    ports = [for it in of_groups + of_tasks => for port in builtin.or_null(ports_of(it)) ?? [] => port]
    volumes = [
      for it in of_groups => for key, volume in it.group.volume => {
        type = volume.type
        source = volume.source
        access_mode = volume.access_mode ?? ""
        read_only = volume.read_only
        per_alloc = volume.per_alloc
        group = it.group.name
        at = it.at + ["volume", key, "source"]
      }
    ]
    drivers = [for it in of_tasks => { name = it.task.driver, group = it.group.name, at = it.at + ["driver"] }]
    traefik = about_traefik(registered, of_tasks, fn(text, place) => filled(text, job, place))
  }
)
