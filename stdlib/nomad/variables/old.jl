# The variables that a node gives a task, for the `${…}` in its driver's `config`.

let lists = import "../../std/lists.jl"
let patterns = import "../../std/patterns.jl"
let strings = import "../../std/strings.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"

let standard = [
  "NOMAD_TASK_DIR", "NOMAD_ALLOC_DIR", "NOMAD_SECRETS_DIR", "NOMAD_ALLOC_ID", "NOMAD_ALLOC_INDEX"
  "NOMAD_ALLOC_NAME", "NOMAD_SHORT_ALLOC_ID", "NOMAD_TASK_NAME", "NOMAD_GROUP_NAME", "NOMAD_JOB_ID"
  "NOMAD_JOB_NAME", "NOMAD_JOB_PARENT_ID", "NOMAD_DC", "NOMAD_REGION", "NOMAD_NAMESPACE"
  "NOMAD_CPU_LIMIT", "NOMAD_CPU_CORES", "NOMAD_MEMORY_LIMIT", "NOMAD_MEMORY_MAX_LIMIT"
  "NOMAD_PARENT_CGROUP", "NOMAD_UNIX_ADDR"
]

# What is inside these depends on the node. `var` and `local` have an error of their own.
let namespaces = ["attr", "meta", "node", "env", "secret", "var", "local"]

# What Nomad's hooks may add, depending on how the cluster is set up.
let hook_prefixes = ["CONSUL_", "VAULT_", "CSI_", "NOMAD_TOKEN", "NOMAD_ENVOY_", "NOMAD_UPSTREAM_"]

# In the first of these, a label has `_` for what a shell's variable cannot hold.
let tidied_prefixes = ["NOMAD_PORT_", "NOMAD_ADDR_", "NOMAD_IP_", "NOMAD_HOST_PORT_"]
let port_prefixes = tidied_prefixes + [
  "NOMAD_HOST_ADDR_", "NOMAD_HOST_IP_", "NOMAD_IPv4_", "NOMAD_IPv6_", "NOMAD_ALLOC_PORT_"
  "NOMAD_ALLOC_ADDR_", "NOMAD_ALLOC_IP_", "NOMAD_ALLOC_INTERFACE_"
]

let prefix_of = fn(name, prefixes) => lists.find(prefixes, fn(p) => builtin.starts_with(name, p))
let tidied = fn(text) => patterns.regex_replace(text, '[^A-Za-z0-9_.]', "_")

# A name with dots is a path, of which only the first segment is looked up.
let is_among = fn(name, names) => name in names || lists.any(names, fn(other) =>
  builtin.starts_with(other, "\(name).") || rules.is_interpolated(other)
)

let has_tidied = fn(name, names) =>
  name in names && !builtin.contains(name, "-") || is_among(name, lists.map(names, tidied))

let labels_for = fn(group, task) =>
  ports.labels(ports.networks_of(group)) + ports.task_labels(task) + [
    for other in group.task => for label in ports.task_labels(other) =>
      "\(other.name ?? "")_\(label)"
  ]

# Connect adds ports of its own, for proxies and for the checks that they expose.
let is_for_connect = fn(label, group) =>
  lists.any(values(group.service), fn(s) => s.connect != null)
  && (prefix_of(label, ["connect", "svc_"]) != null || ports.is_injected(label, group.service))

let gives_port = fn(prefix, label, group, task) =>
  (if prefix in tidied_prefixes then has_tidied else is_among)(label, labels_for(group, task))
  || is_for_connect(label, group)

let has_port = fn(name, prefix, group, task) =>
  prefix != null && gives_port(prefix, strings.trim_prefix(name, prefix), group, task)

let meta_keys = fn(job, group, task) => lists.flat_map(
  keys(task.meta) + keys(group.meta) + keys(job.meta)
  + (job.parameterized?.meta_required ?? []) + (job.parameterized?.meta_optional ?? []),
  fn(key) => [key, strings.upper(key)]
)

let has_meta = fn(name, known) =>
  has_tidied(strings.trim_prefix(name, "NOMAD_META_"), known)
  || lists.any(known, rules.is_interpolated)

# Null if the template may set any name.
let names_in = fn(file) =>
  if !rules.is_set(file.data) then null
  else builtin.env_template(file.data, file.left_delimiter, file.right_delimiter).names

let may_set = fn(names, name) => names == null || is_among(name, names)

let port_message = fn(name, prefix, group, task) => {
  let label = strings.trim_prefix(name, prefix)
  let known = [
    for own in labels_for(group, task) =>
      prefix + (if prefix in tidied_prefixes then tidied(own) else own)
  ]
  let near = strings.nearest(label, [for other in known => strings.trim_prefix(other, prefix)])
  message = "reads `\(name)`, but the group has no port that gives this name"
  help =
    if near != null then "did you mean `\(prefix)\(near)`?"
    else ports.how_to_declare(label)
}

let other_message = fn(name, job, group, task) => {
  let metas = [for key in meta_keys(job, group, task) => "NOMAD_META_\(tidied(key))"]
  let near = strings.nearest(name, keys(task.env) + metas + standard)
  message = "reads `\(name)`, which nothing in the job sets"
  help =
    if near != null then "did you mean `\(near)`?"
    else if builtin.starts_with(name, "NOMAD_META_") then "add its key to `meta`"
    else if name in keys(job.meta) + keys(group.meta) + keys(task.meta) then
      "did you mean `NOMAD_META_\(name)`?"
    else "set it in `env`; if it is meant for a shell, leave out the braces"
}

## Whether every task has the variable.
is_standard = fn(name) => name in standard || name in namespaces

## Whether anything in the job may give the task the variable.
may_exist = fn(name, job, group, task) =>
  has_port(name, prefix_of(name, port_prefixes), group, task)
  || is_among(name, keys(task.env))
  || builtin.starts_with(name, "NOMAD_META_") && has_meta(name, meta_keys(job, group, task))
  || prefix_of(name, hook_prefixes) != null
  || lists.any(values(task.template), fn(file) => file.env && may_set(names_in(file), name))
  # A device's plugin sets what it likes.
  || len(task.resources.device) > 0 && !builtin.starts_with(name, "NOMAD_")

## Whether the task may inherit the variable from the node's own environment.
may_be_inherited = fn(name, task) =>
  !(task.driver in ["docker", "podman", "qemu"])
  && prefix_of(name, port_prefixes + ["NOMAD_META_"]) == null

## The message for a variable that does not exist.
missing = fn(name, job, group, task) =>
  if prefix_of(name, port_prefixes) == null then other_message(name, job, group, task)
  else port_message(name, prefix_of(name, port_prefixes), group, task)
