# What a name stands for in a task, for `${…}` in its fields and for `env` in its templates.
#
# The node builds a task's variables in stages, and each stage sees only what came before it:
#
#   meta      the values of `meta` see what Nomad gives, and the node's properties
#   env       those of `env` also see `meta`, secrets and, without an image, the node's environment
#   setup     artifacts, mounts and the paths of templates also see `env`
#   template  a template's `env` sees the same, but no secrets
#   start     `config` and services also see what templates with `env = true` set

let lists = import "../std/lists.jl"
let patterns = import "../std/patterns.jl"
let records = import "../std/records.jl"
let strings = import "../std/strings.jl"
let kinds = import "../std/values.jl"
let ports = import "ports.jl"
let rules = import "rules.jl"
let given = import "variables/given.jl"

let meta_prefix = "NOMAD_META_"
let has = fn(pairs, key) => key in pairs && pairs[key] != null
let offer = fn(prefix, near) => if near == null then null else "did you mean `\(prefix)\(near)`?"

# Nomad tidies names last, so `meta` and `env` see them as they are written.
let spelled = fn(name, stage) => if stage in ["meta", "env"] then name else given.tidied(name)

let loosely = fn(key) => given.tidied(strings.upper(key))

let nearest = fn(word, known) =>
  lists.find(known, fn(other) => given.tidied(other) == given.tidied(word))
  ?? strings.nearest(word, known)

# Null if the template may set any name.
let names_in = fn(file) =>
  if !rules.is_set(file.data) then null
  else builtin.env_template(file.data, file.left_delimiter, file.right_delimiter).names

let written = fn(pairs) => [for k, v in pairs => if v != null => { key = k, text = str(v) }]

# The first entry with a key counts. A dispatch overrides the job's `meta`, and no other.
let meta_of = fn(job, group, task, node) => (
  let asked = (job.parameterized?.meta_required ?? []) + (job.parameterized?.meta_optional ?? []),
  let dispatched = [for k in asked => { key = k, text = given.supplied(node, meta_prefix + k) }],
  written(task?.meta ?? {}) + written(group.meta)
  + lists.filter(dispatched, fn(entry) => entry.text != null) + written(job.meta) + dispatched
)

## All that decides a task's variables. `task` is null for a group's own blocks, and `node` holds
## values that only a node would know.
scope = fn(job, group, task, node ?= {}) => {
  group = group
  task = task
  node = node
  fixed = given.fixed(job, group, task, node)
  all_ports = given.ports_for(group, task)
  ports_by_label = lists.group_by(all_ports, fn(p) => given.tidied(p.name))
  of_blocks = given.of_blocks(job, group, task)
  has_connect = lists.any(values(group.service), fn(s) => s.connect != null)
  meta = meta_of(job, group, task, node)
  meta_by_key = lists.group_by(meta, fn(m) => loosely(m.key))
  env = task?.env ?? {}
  secrets = [if task != null => for it in [task, group, job] => for s in it.secret => s.name ?? ""]
  from_files = [for file in task?.template ?? {} => if file.env => names_in(file)]
  file_names = [for set in from_files => for name in set ?? [] => name]
  files_may_set_any = null in from_files || lists.any(file_names, rules.is_interpolated)
}

let label_of = fn(port, kind, stage) => if kind.is_tidied then spelled(port.name, stage) else port.name

let instead = fn(label) =>
  "try `NOMAD_IP_\(given.tidied(label))` or `NOMAD_ADDR_\(given.tidied(label))`"

let port_advice = fn(kind, label, within, stage) => (
  let labels = [for p in within.all_ports => if p.owner in kind.owners => label_of(p, kind, stage)],
  let other = lists.find(within.all_ports, fn(p) => p.name == label && !(p.owner in kind.owners)),
  if other != null then "only a \(kind.owners[0])'s own port gives it; \(instead(label))"
  else offer(kind.prefix, nearest(label, labels)) ?? ports.how_to_declare(label)
)

let has_own_network = fn(group) =>
  lists.any(ports.networks_of(group), fn(n) => !((n.mode ?? "") in ["", "host"]))

# Connect adds ports of its own, for proxies and for the checks that they expose.
let is_for_connect = fn(label, within) =>
  within.has_connect && (label =~ '^(connect|svc_)' || ports.is_injected(label, within.group.service))

let of_port = fn(kind, name, within, stage) => (
  let label = strings.trim_prefix(name, kind.prefix),
  let alike = records.get(within.ports_by_label, given.tidied(label), []),
  let port = lists.find(alike, fn(p) => p.owner in kind.owners && label_of(p, kind, stage) == label),
  if port == null && is_for_connect(label, within) then false
  else if port == null then { lacks = port_advice(kind, label, within, stage), is_port = true }
  else if kind.needs_network && !has_own_network(within.group) then
    { lacks = "only a group with a network of its own has it; \(instead(label))" }
  else kind.value(port, within.node)
)

let of_meta = fn(name, within, stage) => (
  let key = strings.trim_prefix(name, meta_prefix),
  let alike = records.get(within.meta_by_key, loosely(key), []),
  let found = lists.find(alike, fn(m) => spelled(m.key, stage) == key)
    ?? lists.find(alike, fn(m) => spelled(strings.upper(m.key), stage) == key),
  let near = nearest(key, [for m in within.meta => spelled(m.key, stage)]),
  let whose = if within.task == null then "the group's " else "",
  if found == null then
    if lists.any(within.meta, fn(m) => rules.is_interpolated(m.key)) then false
    else { lacks = offer(meta_prefix, near) ?? "add its key to \(whose)`meta`" }
  else if stage == "meta" then { races = "meta" }
  else if found.text == null then false
  else { text = found.text, seen_from = "meta" }
)

let of_secret = fn(name, within, stage) => (
  let block = strings.split(name, ".")[1],
  let near = offer("secret.", strings.nearest(block, within.secrets)),
  if within.task == null then { lacks = "only a task has secrets, and this belongs to the group" }
  else if !(block in within.secrets) then { lacks = near ?? "it needs a `secret` block of that name" }
  else if stage in ["meta", "template"] then
    { lacks = "secrets are not given here; put it in `env`, and read that" }
  else false
)

# What Connect and a device's plugin add depends on the cluster.
let may_be_added = fn(name, within) =>
  within.task != null && (
    (within.has_connect || rules.is_set(within.task.kind)) && name =~ '^(CONSUL|NOMAD_(ENVOY|envoy))_'
    || len(within.task.resources.device) > 0 && name !~ '^NOMAD_|[.$]'
  )

let from_nomad = fn(name, within, stage) => (
  let kind = lists.find(given.of_ports, fn(it) => builtin.starts_with(name, it.prefix)),
  if kind != null then of_port(kind, name, within, stage)
  else if name in within.fixed then within.fixed[name]
  else if builtin.starts_with(name, "attr.") || builtin.starts_with(name, "meta.") then false
  else if builtin.starts_with(name, meta_prefix) then of_meta(name, within, stage)
  else if builtin.starts_with(name, "secret.") then of_secret(name, within, stage)
  else lists.find(within.of_blocks, fn(it) => it.name == name)?.value
    ?? if may_be_added(name, within) then false else null
)

## Whether what `find` gave says that the name is not set.
is_unset = fn(found) => found == null || kinds.is_record(found) && "lacks" in found

## Whether what `find` gave says that the name is set only some of the time.
is_racing = fn(found) => kinds.is_record(found) && "races" in found

## What the name stands for at a stage. It is one of:
##
##   a string             the value
##   false                a value that only the node knows
##   { text, seen_from }  an entry of `meta` or `env`, with its own `${…}` yet to be filled in
##   { races }            an entry of the very block that is being filled in, in no fixed order
##   { lacks }            not set, with the advice that says why
##   null                 not set by Nomad or the job
find = fn(name, within, stage) => (
  let nomads = from_nomad(name, within, stage),
  if has(within.env, name) && !(stage in ["meta", "env"]) then
    { text = str(within.env[name]), seen_from = "env" }
  else if !is_unset(nomads) then nomads
  else if has(within.env, name) && stage == "env" then { races = "env" }
  else if stage == "start" && (within.files_may_set_any || name in within.file_names) then false
  else nomads
)

## The names that the task has at the start, but for those of ports.
names = fn(within) => lists.flatten([
  keys(within.env)
  [for m in within.meta => meta_prefix + given.tidied(m.key)]
  [for it in within.of_blocks => it.name]
  within.file_names
  keys(within.fixed)
])

## The names that the ports may give.
names_of_ports = fn(within, stage) => [
  for kind in given.of_ports => for port in within.all_ports => if port.owner in kind.owners =>
    kind.prefix + label_of(port, kind, stage)
]

## Whether the task may get a name that `find` does not know from the node's own environment.
may_inherit = fn(within, stage) =>
  stage != "meta" && within.task != null && !given.runs_image(within.task)

let placeholder = '\$\{[a-zA-Z0-9_.-]+\}'

# What every node's environment holds.
let usual_on_a_node = ["PATH", "HOME", "USER", "LANG"]

let resolved = fn(name, within, stage) => (
  let found = find(name, within, stage),
  let from_node = given.supplied(within.node, name),
  if found == false then from_node ?? false
  else if found == null then
    if !may_inherit(within, stage) then null
    else from_node ?? if name in usual_on_a_node then false else null
  else if kinds.is_string(found) then found
  else if "text" in found then filled(found.text, within, found.seen_from)
  else if is_racing(found) then from_node ?? false
  else null
)

## The text with each `${NAME}` filled in as the node does it, or `false` if only the node can.
filled = fn(text, within, stage) => (
  let parts = [
    for whole in patterns.find_all(text, placeholder) =>
      resolved(strings.substring(whole, 2, len(whole) - 1), within, stage) ?? whole
  ],
  if !rules.is_interpolated(text) then text
  else if false in parts then false
  else strings.join([
    for i, between in patterns.regex_split(text, placeholder) =>
      between + (if i < len(parts) then parts[i] else "")
  ])
)

## What `env NAME` gives in a template of the task's first allocation: a string, null where the name
## is not set, or `false` where only the node knows the value and `node` does not supply it.
value = fn(name, job, group, task, node) =>
  resolved(name, scope(job, group, task, node ?? {}), "template")
