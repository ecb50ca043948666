# The variables that Nomad itself gives a task. `task` is null for a group's own blocks.
#
# Each is a string where the job decides it, `false` where only the node knows it, or `{ lacks }`
# where Nomad does not set it, with the advice that says why.

let lists = import "../../std/lists.jl"
let patterns = import "../../std/patterns.jl"
let strings = import "../../std/strings.jl"
let identities = import "../identities.jl"
let inheritance = import "../inheritance.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"

let only_if = fn(condition, value, advice) => if condition then value else { lacks = advice }
let or_else = fn(text, fallback) => if rules.is_set(text) then text else fallback

## The value that a sample's `node` record has for the name, or null.
supplied = fn(node, name) => if name in node && node[name] != null then str(node[name]) else null

## The text with `_` for what a shell's variable cannot hold.
tidied = fn(text) =>
  if builtin.has_only(text, "abcdefghijklmnopqrstuvwxyz_.0123456789") then text
  else patterns.regex_replace(text, '[^A-Za-z0-9_.]', "_")

## Whether the driver runs an image, whose tasks get nothing of the node's own environment.
runs_image = fn(task) => task.driver in ["docker", "podman", "qemu"]

## The variables whose names are always the same.
fixed = fn(job, group, task, node) => {
  let assumed = fn(name, usual) => supplied(node, name) ?? usual
  let of_task = fn(value) =>
    only_if(task != null, value, "only a task has it, and this belongs to the group")
  let folder = fn(path) =>
    if task != null && (runs_image(task) || task.driver == "exec") then path else false

  # Each run of such a job is a job of its own, whose name holds the time.
  let has_runs = (job.periodic?.enabled ?? false) || job.parameterized != null
  let id = job.id ?? job.name ?? false
  let region = or_else(job.region, assumed("node.region", assumed("NOMAD_REGION", "global")))
  let is_one_place = len(job.datacenters) == 1 && !builtin.contains(job.datacenters[0], "*")
  let only_place = if is_one_place then job.datacenters[0] else false
  let datacenter = assumed("node.datacenter", assumed("NOMAD_DC", only_place))
  let resources = task.resources
  let secrets_size = resources.secrets ?? 0
  let cpu = if (resources.cpu ?? 0) > 0 then resources.cpu else 100
  let has_cores = (resources.cores ?? 0) > 0
  let vault = inheritance.vault(job, group, task)
  let shown = [for identity in task.identity => if identity.env => identity]
  let to_show = "it needs an `identity` block with `env = true`"

  NOMAD_JOB_ID = if has_runs then false else id
  NOMAD_JOB_NAME = if has_runs then false else job.name ?? id
  NOMAD_JOB_PARENT_ID = only_if(has_runs, id, "only a periodic or parameterized job has it")
  NOMAD_GROUP_NAME = group.name ?? false
  NOMAD_TASK_NAME = of_task(task.name ?? false)
  NOMAD_NAMESPACE = or_else(job.namespace, assumed("NOMAD_NAMESPACE", "default"))
  NOMAD_REGION = region
  NOMAD_DC = datacenter

  NOMAD_ALLOC_ID = false
  NOMAD_SHORT_ALLOC_ID =
    if "NOMAD_ALLOC_ID" in node then strings.substring(str(node.NOMAD_ALLOC_ID), 0, 8) else false
  NOMAD_ALLOC_INDEX = assumed("NOMAD_ALLOC_INDEX", "0")
  NOMAD_ALLOC_NAME =
    if NOMAD_JOB_ID == false then false else "\(id).\(group.name ?? "")[\(NOMAD_ALLOC_INDEX)]"

  NOMAD_ALLOC_DIR = folder("/alloc")
  NOMAD_TASK_DIR = of_task(folder("/local"))
  NOMAD_SECRETS_DIR = of_task(folder("/secrets"))
  NOMAD_PARENT_CGROUP = false

  NOMAD_CPU_LIMIT = of_task(if has_cores then false else str(cpu))
  # With no cores of its own, a task gets one space.
  NOMAD_CPU_CORES = of_task(if has_cores then false else " ")
  NOMAD_MEMORY_LIMIT = of_task(str(resources.memory + secrets_size))
  NOMAD_MEMORY_MAX_LIMIT = of_task(only_if(
    (resources.memory_max ?? 0) + secrets_size != 0,
    str((resources.memory_max ?? 0) + secrets_size),
    "it needs `resources.memory_max`"
  ))

  NOMAD_TOKEN = of_task(only_if(lists.any(shown, identities.is_default), false, to_show))
  NOMAD_UNIX_ADDR = of_task(only_if(
    len(shown) > 0,
    if folder("") == false then false else "unix:///secrets/api.sock",
    to_show
  ))
  VAULT_TOKEN =
    of_task(only_if(vault?.env == true, false, "it needs a `vault` block, without `env = false`"))
  CONSUL_TOKEN = of_task(false)
  CONSUL_HTTP_TOKEN = of_task(false)

  "node.unique.id" = false
  "node.unique.name" = false
  "node.datacenter" = datacenter
  "node.region" = region
  "node.class" = false
  "node.pool" = if or_else(job.node_pool, "all") == "all" then false else job.node_pool
}

let sampled = fn(node, prefix, port) =>
  if len(node) == 0 then null
  else supplied(node, prefix + tidied(port.name)) ?? supplied(node, prefix + port.name)

let is_mapped = fn(port) => (port.to ?? 0) > 0

let on_node = fn(port, node) =>
  if ports.is_static(port) then str(port.static)
  else sampled(node, "NOMAD_HOST_PORT_", port)
    ?? (if is_mapped(port) then null else sampled(node, "NOMAD_PORT_", port))
    ?? false

let inside = fn(port, node) => if is_mapped(port) then str(port.to) else on_node(port, node)

let ip = fn(port, node) =>
  sampled(node, "NOMAD_IP_", port) ?? sampled(node, "NOMAD_HOST_IP_", port) ?? false

let joined = fn(host, number) =>
  if host == false || number == false then false
  else if builtin.contains(host, ":") then "[\(host)]:\(number)"
  else "\(host):\(number)"

let address = fn(port, node) => joined(ip(port, node), on_node(port, node))
let unknown = fn(_port, _node) => false

let port_kind = fn(prefix, value, owners, is_tidied ?= false, needs_network ?= false) => {
  prefix = prefix
  value = value
  owners = owners
  is_tidied = is_tidied
  needs_network = needs_network
}

## What each port gives, by the start of the name, which the port's label ends. The `owners` say which
## ports do: the group's, those in the task's own `resources`, or those in a peer's, as `TASK_LABEL`.
of_ports = [
  port_kind("NOMAD_PORT_", inside, ["group", "task", "peer"], is_tidied = true)
  port_kind("NOMAD_ADDR_", address, ["group", "task", "peer"], is_tidied = true)
  port_kind("NOMAD_IP_", ip, ["group", "task", "peer"], is_tidied = true)
  port_kind("NOMAD_HOST_PORT_", on_node, ["group", "task"], is_tidied = true)
  port_kind("NOMAD_HOST_ADDR_", address, ["group"])
  port_kind("NOMAD_HOST_IP_", ip, ["group"])
  port_kind("NOMAD_IPv4_", unknown, ["task"])
  port_kind("NOMAD_IPv6_", unknown, ["task"])
  port_kind("NOMAD_ALLOC_PORT_", inside, ["group"])
  port_kind("NOMAD_ALLOC_ADDR_", unknown, ["group"], needs_network = true)
  port_kind("NOMAD_ALLOC_IP_", unknown, ["group"], needs_network = true)
  port_kind("NOMAD_ALLOC_INTERFACE_", unknown, ["group"], needs_network = true)
]

let owned = fn(block, owner, prefix) => [
  for p in ports.of(ports.networks_of(block)) => {
    name = prefix + (p.name ?? "")
    static = p.static
    to = if owner == "group" then p.to else null
    owner = owner
  }
]

let owned_by = fn(owner, task) =>
  if owner.name == task?.name then owned(owner.resources, "task", "")
  else owned(owner.resources, "peer", "\(owner.name ?? "")_")

## The ports that give variables, each with its `owner`.
ports_for = fn(group, task) => owned(group, "group", "") + [
  for t in group.task => if ports.has_networks(t.resources) => for port in owned_by(t, task) => port
]

let of_upstream = fn(service, port) => [
  { name = "NOMAD_UPSTREAM_IP_\(service)", value = "127.0.0.1" }
  { name = "NOMAD_UPSTREAM_PORT_\(service)", value = str(port) }
  { name = "NOMAD_UPSTREAM_ADDR_\(service)", value = "127.0.0.1:\(port)" }
]

let of_upstreams = fn(group) => lists.flatten([
  for s in group.service => for u in s.connect?.sidecar_service?.proxy?.upstreams ?? {} =>
    for service in [u.destination_name ?? "", tidied(u.destination_name ?? "")] =>
      of_upstream(service, u.local_bind_port ?? 0)
])

let of_task_blocks = fn(task, vault) => [
  for identity in task.identity => if identity.env && !identities.is_default(identity) =>
    { name = "NOMAD_TOKEN_\(identity.name)", value = false }
  if vault?.env == true => { name = "VAULT_NAMESPACE", value = or_else(vault.namespace, false) }
  if task.csi_plugin != null => { name = "CSI_ENDPOINT", value = false }
]

## The variables that other blocks bring, as `{ name, value }`.
of_blocks = fn(job, group, task) => of_upstreams(group) +
  if task == null then [] else of_task_blocks(task, inheritance.vault(job, group, task))
