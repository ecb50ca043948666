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
let strings = import "../std/strings.jl"
let kinds = import "../std/values.jl"
let ports = import "ports.jl"
let rules = import "rules.jl"
let given = import "variables/given.jl"

let meta_prefix = "NOMAD_META_"
let has = fn(pairs, key) => key in pairs && pairs[key] != null
let offer = fn(prefix, near) => if near == null then null else "did you mean `\(prefix)\(near)`?"

# Nomad tidies names last, so `meta` and `env` see them as they are written.
let spelled = fn(name, stage) => if stage == "meta" || stage == "env" then name else given.tidied(name)

# Null if the template may set any name.
let names_in = fn(file) =>
  if !rules.is_set(file.data) then null
  else builtin.env_template(file.data, file.left_delimiter, file.right_delimiter).names

## All that decides a task's variables. `task` is null for a group's own blocks, and `node` holds
## values that only a node would know.
scope = fn(job, group, task, node ?= {}) => {
  let dispatched = (job.parameterized?.meta_required ?? []) + (job.parameterized?.meta_optional ?? [])
  let written = fn(pairs) => [for k, v in pairs => if v != null => { key = k, text = str(v) }]

  of = { job = job, group = group, task = task, node = node }
  fixed = given.fixed(job, group, task, node)
  all_ports = given.ports_for(group, task)
  of_blocks = given.of_blocks(job, group, task)
  has_connect = lists.any(values(group.service), fn(s) => s.connect != null)
  env = task?.env ?? {}
  # The first entry with a key counts.
  meta = written(task?.meta ?? {}) + written(group.meta) + [
    for k in dispatched => if has(node, meta_prefix + k) => { key = k, text = str(node[meta_prefix + k]) }
  ] + written(job.meta) + [for k in dispatched => { key = k, text = null }]
  secrets = if task == null then [] else rules.names(task.secret) + rules.names(group.secret) + rules.names(job.secret)
  from_files = [for file in task?.template ?? {} => if file.env => names_in(file)]
}

let port_advice = fn(kind, label, within, stage) => (
  let labels = [for p in within.all_ports => if p.of in kind.of => if kind?.tidy == true then spelled(p.label, stage) else p.label],
  let other = lists.find(within.all_ports, fn(p) => p.label == label && !(p.of in kind.of)),
  if other != null then "a port of the \(if other.of == "group" then "group" else "task") does not give it; try `NOMAD_IP_\(given.tidied(label))` or `NOMAD_PORT_\(given.tidied(label))`"
  else offer(kind.prefix, lists.find(labels, fn(own) => given.tidied(own) == given.tidied(label)) ?? strings.nearest(label, labels)) ?? ports.how_to_declare(label)
)

let is_isolated = fn(group) => lists.any(ports.networks_of(group), fn(n) => !((n.mode ?? "") in ["", "host"]))

# Connect adds ports of its own, for proxies and for the checks that they expose.
let is_for_connect = fn(label, within) =>
  within.has_connect
  && (label =~ '^(connect|svc_)' || ports.is_injected(label, within.of.group.service))

let of_port = fn(kind, name, within, stage) => (
  let label = strings.trim_prefix(name, kind.prefix),
  let found = lists.find(within.all_ports, fn(p) =>
    p.of in kind.of && label == (if kind?.tidy == true then spelled(p.label, stage) else p.label)
  ),
  if found == null then
    if is_for_connect(label, within) then false
    else { lacks = port_advice(kind, label, within, stage), is_port = true }
  else if kind?.isolated == true && !is_isolated(within.of.group) then
    { lacks = "only a group with a network of its own has it; try `NOMAD_ADDR_\(given.tidied(label))` or `NOMAD_IP_\(given.tidied(label))`" }
  else kind.value(found.port, within.of.node)
)

let of_meta = fn(name, within, stage) => (
  let key = strings.trim_prefix(name, meta_prefix),
  let found = lists.find(within.meta, fn(m) => spelled(m.key, stage) == key)
    ?? lists.find(within.meta, fn(m) => spelled(strings.upper(m.key), stage) == key),
  if found != null then
    if stage == "meta" then { races = "meta" }
    else if found.text == null then false
    else { text = found.text, seen_from = "meta" }
  else if lists.any(within.meta, fn(m) => rules.is_interpolated(m.key)) then false
  else {
    lacks = offer(meta_prefix, strings.nearest(key, [for m in within.meta => spelled(m.key, stage)]))
      ?? "add its key to `meta`"
  }
)

let of_secret = fn(name, within, stage) => (
  let block = strings.split(name, ".")[1],
  if !(block in within.secrets) then {
    lacks = offer("secret.", strings.nearest(block, within.secrets)) ?? "the task has no `secret` block named `\(block)`"
  }
  else if stage == "meta" || stage == "template" then
    { lacks = "secrets are not given here; put it in `env`, and read that" }
  else false
)

# What plugins and Connect add depends on the cluster.
let may_be_added = fn(name, within) =>
  within.of.task != null && (
    (within.has_connect || rules.is_set(within.of.task.kind)) && name =~ '^(CONSUL|NOMAD_ENVOY)_'
    || len(within.of.task.resources.device) > 0 && !builtin.contains(name, ".") && !builtin.starts_with(name, "NOMAD_")
  )

let from_nomad = fn(name, within, stage) => (
  let kind = lists.find(given.of_ports, fn(kind) => builtin.starts_with(name, kind.prefix)),
  if name in within.fixed then within.fixed[name]
  else if builtin.starts_with(name, "attr.") || builtin.starts_with(name, "meta.") then false
  else if builtin.starts_with(name, meta_prefix) then of_meta(name, within, stage)
  else if kind != null then of_port(kind, name, within, stage)
  else if builtin.starts_with(name, "secret.") then of_secret(name, within, stage)
  else lists.find(within.of_blocks, fn(it) => it.name == name)?.value
    ?? if may_be_added(name, within) then false else null
)

let lacks = fn(found) => found == null || kinds.is_record(found) && "lacks" in found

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
  if has(within.env, name) && stage != "meta" && stage != "env" then
    { text = str(within.env[name]), seen_from = "env" }
  else if !lacks(nomads) then nomads
  else if has(within.env, name) && stage == "env" then { races = "env" }
  else if stage == "start" && lists.any(within.from_files, fn(names) =>
    names == null || name in names || lists.any(names, rules.is_interpolated)
  ) then false
  else nomads
)

## Whether what `find` gave says that the name is not set.
is_unset = lacks

## Whether the task may get a name that `find` does not know from the node's own environment.
may_inherit = fn(within, stage) =>
  stage != "meta" && within.of.task != null && !given.runs_image(within.of.task)

let placeholder = '\$\{[a-zA-Z0-9_.-]+\}'

# What every node's environment holds.
let usual_on_a_node = ["PATH", "HOME", "USER", "LANG"]

let resolved = fn(name, within, stage) => (
  let found = find(name, within, stage),
  let from_node = given.supplied(within.of.node, name),
  if found == false then from_node ?? false
  else if found == null then
    if !may_inherit(within, stage) then null
    else from_node ?? if name in usual_on_a_node then false else null
  else if kinds.is_string(found) then found
  else if "text" in found then filled(found.text, within, found.seen_from)
  else if "races" in found then
    (if stage == "env" && may_inherit(within, stage) then from_node else null) ?? false
  else null
)

## The text with each `${NAME}` filled in as the node does it, or `false` if only the node can.
filled = fn(text, within, stage) => (
  let parts = [
    for written in patterns.find_all(text, placeholder) =>
      resolved(strings.substring(written, 2, len(written) - 1), within, stage) ?? written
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
