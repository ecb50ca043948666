# The nodes that a group may run on, as far as its job's text tells.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let entries = import "entries.jl"
let names = import "names.jl"

let is_whole = fn(c) => c != null && entries.are_known([c.attribute, c.operator, c.value])

let names_a_node = fn(c) => c.operator == "=" && strings.contains(c.attribute, ".unique.")

## The nodes of a job's group, or null if they are not known or it has no allocations. `node` is the
## constraint that ties it to one node, as text, or "". Groups with one `key` have the same nodes.
of = fn(job, group_name) => (
  let group = lists.find(job.groups ?? [], fn(it) => it.name == group_name),
  let is_known = group != null
    && (group.count ?? 0) > 0
    && entries.are_known([job.region, job.node_pool, job.datacenters, group.constraints])
    && entries.are_known(job.datacenters)
    && lists.all(group.constraints, is_whole),
  if !is_known then null
  else {
    let narrowing = [for c in group.constraints => if !strings.starts_with(c.operator, "distinct_") => c]
    let pin = lists.find(narrowing, names_a_node)
    key = if pin == null then entries.key([datacenters, pool, constraints]) else node
    datacenters = job.datacenters
    pool = job.node_pool
    constraints = [for c in narrowing => entries.key([c.attribute, c.operator, c.value])]
    node = if pin == null then "" else entries.key([pin.attribute, pin.value])
  }
)

let asks_no_more = fn(nodes, other) => [for c in nodes.constraints => if !(c in other.constraints) => c] == []

let has_datacenter = fn(nodes, name) => lists.any(nodes.datacenters, fn(pattern) => names.matches(pattern, name))

let share_a_place = fn(nodes, other) =>
  (nodes.pool == other.pool || "all" in [nodes.pool, other.pool])
  && (
    lists.any(other.datacenters, fn(name) => has_datacenter(nodes, name))
    || lists.any(nodes.datacenters, fn(name) => has_datacenter(other, name))
  )

## Whether each of the other's nodes is one of these.
covers = fn(nodes, other) =>
  asks_no_more(nodes, other)
  && nodes.pool in ["all", other.pool]
  && lists.all(other.datacenters, fn(name) => has_datacenter(nodes, name))

## Whether both are tied to the same node.
share_a_node = fn(nodes, other) => nodes.node != "" && nodes.node == other.node && share_a_place(nodes, other)

## Whether they have nodes in common. Where each has a constraint that the other lacks, only the cluster knows.
overlap = fn(nodes, other) =>
  share_a_node(nodes, other)
  || (asks_no_more(nodes, other) || asks_no_more(other, nodes)) && share_a_place(nodes, other)
