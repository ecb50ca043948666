# What an editor offers and shows inside the strings of a job. An entry is `{ name, signature, doc }`.
#
# The job is being typed, so any part of it may fail. `or_null` keeps that from spoiling the rest.

let lists = import "../std/lists.jl"
let records = import "../std/records.jl"
let strings = import "../std/strings.jl"
let kinds = import "../std/values.jl"
let Job = import "blocks/job.jl"
let Template = import "blocks/template.jl"
let comparisons = import "comparisons.jl"
let about = import "project/about.jl"
let uses = import "project/uses.jl"
let service_facts = import "services.jl"
let rendering = import "templates/rendering.jl"
let running = import "templates/running.jl"
let types = import "templates/types.jl"
let named = import "variables.jl"
let fields = import "variables/fields.jl"

let entry = fn(name, signature ?= "", doc ?= "") => { name = name, signature = signature, doc = doc }

# The block that a path leads through, if its step at `start` is of this kind.
let block_at = fn(holder, kind, path, start) =>
  builtin.or_null(if path[start] == kind then holder[kind][path[start + 1]] else null)

let first_of = fn(holder, kind) => builtin.or_null(values(holder[kind])[0])

# A string of a library is in no job, and gets the names that any task has.
let stand_in = fn(ports): Job => {
  id = "job"
  name = "job"
  group.group = {
    for label in ports { network.port."\(label)" = {} }
    task.task.driver = "docker"
  }
}

let stage_at = fn(job, path) => (
  let fate = builtin.or_null(fields.at_path(job, path).fate),
  if builtin.or_null(path[len(path) - 3]) in ["constraints", "affinities", "spreads"] then "node"
  else if fate == "exempt" then (if "task" in path || "service" in path then "start" else "node")
  else if fate == "fatal" || !kinds.is_string(fate) then null
  else fate
)

## All that the functions below need to know of a string. `job` may be null. The string is at `it.path`
## in the job if `it.is_found`; otherwise it is written there, or in a file with `it.ports`.
##
## The `stage` is one of `variables/fields.jl`, "node" where only a node's properties are filled in, or
## null where nothing is. The delimiters are null unless the string may be a template.
place = fn(job, it) => {
  let own_group = block_at(job, "group", it.path, 0) ?? first_of(job, "group")
  let own_task = block_at(own_group, "task", it.path, 2)
  let is_for_any_task = !it.is_found || stage == "meta"
  let other = stand_in(it.ports)
  let template = if it.is_found then block_at(own_task, "template", it.path, 4) else Template

  stage = if it.is_found then stage_at(job, it.path) else "start"
  is_real = own_group != null
  is_found = it.is_found
  scope =
    if !is_real then named.scope(other, other.group.group, other.group.group.task.task)
    else named.scope(job, own_group, own_task ?? if is_for_any_task then first_of(own_group, "task") else null)
  left_delimiter = if stage == "template" || !is_found then template.left_delimiter else null
  right_delimiter = if left_delimiter == null then null else template.right_delimiter
}

let node_entries = [
  for name in comparisons.node_properties => entry(strings.substring(name, 2, -1))
  for name, doc in import "editor/attributes.jl" => entry(name, doc = doc)
]

let names_at = fn(where, stage) => (
  let within = where.scope,
  let all = lists.flatten([
    builtin.or_null(named.names_of_ports(within, stage)) ?? []
    builtin.or_null(named.names(within)) ?? keys(within.fixed)
    [for name in builtin.or_null(within.secrets) ?? [] => "secret.\(name)."]
  ]),
  let entry_for = fn(name) => (
    let found = named.find(name, within, stage),
    if builtin.or_null(named.is_unset(found) || named.is_racing(found)) == true then null
    else if where.is_real && kinds.is_string(builtin.or_null(found)) then entry(name, " = \"\(found)\"")
    else entry(name)
  ),
  records.compact([for name in all => builtin.or_null(entry_for(name))])
)

let once_each = fn(entries) => lists.unique(entries, fn(it) => it.name)

## What can follow `${`.
variables = fn(where) =>
  if where.stage == null then []
  else if where.stage == "node" then node_entries
  else once_each(lists.flatten([
    [if where.stage == "name" => for name, _ in service_facts.name_parts("", "", "") => entry(name)]
    names_at(where, if where.stage == "name" then "start" else where.stage)
    node_entries
  ]))

## What a template's `env` can read.
environment = fn(where) => once_each(names_at(where, "template") + node_entries)

let signature_of = fn(declaration) => if kinds.is_string(declaration) then declaration else declaration.is

## The functions of templates, less those that nodes forbid.
functions = fn() => [
  for name in running.names => for it in [running.function(name)] =>
    if kinds.is_string(it) || it?.is_denied != true => entry(name, signature_of(it))
]

## What a function's first string names: a service of some `provider`, or a variable.
takes = fn(name) => {
  provider = records.get(service_facts.provider_by_lookup, name)
  is_variable = builtin.or_null(running.function(name).names_variable) == true
}

let typed = fn(name, type) => (
  let called = records.get(types, type)?.called,
  entry(name, ": \(type)", if called == null then "" else "It is \(called).")
)

# A template may nest deeper, but then it is not worth the wait.
let deepest_block = 16

## Runs `it.text`, the start of a template, up to where it reads `it.field`. Gives the `members` of the value
## that it reads that from, and the `variables` in scope.
at_field = fn(where, it) => (
  let closing = "\(where.left_delimiter)end\(where.right_delimiter)",
  let run = fn(depth) => running.at_field(it.text + strings.repeat(closing, depth), where, it.field),
  let seen = lists.find([for depth in range(deepest_block) => run(depth)], fn(found) => found != null),
  let declared = records.get(types, seen.type),
  {
    members = [
      for name, type in declared?.fields ?? {} => typed(name, type)
      for name, method in declared?.methods ?? {} => entry(name, signature_of(method))
    ]
    "variables" = once_each([for variable in lists.reverse(seen.variables) => typed(variable.name, variable.type)])
  }
)

## The services of a provider that `job`, which may be null, can look up. `around` has the `jobs` of its
## project, and the services that `[cluster]` has `listed`.
services = fn(job, provider, around) => (
  let own = if job == null then null else builtin.or_null(about(job)),
  let provided = lists.flat_map(records.compact([own]) + around.jobs, fn(it) => builtin.or_null(uses.provided([it])) ?? []),
  let namespace = builtin.or_null(own.namespace),
  let is_in_reach = fn(one) => provider == "consul" || namespace in [null, one.job.namespace],
  once_each([
    for one in provided => if one.it.provider == provider && is_in_reach(one) =>
      entry(one.it.name, ": a service of the job \(builtin.or_null(one.job.name) ?? "")")
    for name in around.listed => entry(name, ": a service of the cluster")
  ])
)

## `{ destination, text }` for the template at a path in a job, or whose `data` is there. Otherwise null.
rendered = fn(job, path) => (
  let group = block_at(job, "group", path, 0),
  let task = block_at(group, "task", path, 2),
  let file = block_at(task, "template", path, 4),
  if file == null || file.data == null || !(lists.slice(path, 6) in [[], ["data"]]) then null
  else { destination = file.destination, text = rendering.preview(job, group, task, file) }
)
