# What a job names and `[cluster]` does not list. `services.jl` sees to the list of services.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let rules = import "../rules.jl"
let entries = import "entries.jl"
let names = import "names.jl"

## A job names a datacenter, namespace, node pool, host network, volume or driver that `[cluster]` in
## `jobc.toml` does not list. Nomad refuses such a job, or does not place it there.
##   both in jobc.toml: cluster.datacenters = ["east", "west"]
##   wrong in a job: datacenters = ["esat"]
##   right: datacenters = ["east"]
let not_in_cluster = rule("not-in-cluster", "warn")

let named = fn(text, path) => { name = text, at = path }

# For each list: what one of it is called, the names that every cluster has, and those in a job.
let kinds = {
  datacenters = {
    noun = "a datacenter"
    built_in = ["*"]
    of = fn(job) => [for index, name in job.datacenters ?? [] => named(name, ["datacenters", index])]
  }
  namespaces = { noun = "a namespace", built_in = ["default"], of = fn(job) => [named(job.namespace, ["namespace"])] }
  node_pools = { noun = "a node pool", built_in = ["default", "all"], of = fn(job) => [named(job.node_pool, ["node_pool"])] }
  host_networks = {
    noun = "a host network"
    built_in = ["default"]
    of = fn(job) => [for port in job.ports ?? [] => named(port.host_network, port.at + ["host_network"])]
  }
  volumes = {
    noun = "a volume"
    built_in = []
    of = fn(job) => [for it in job.volumes ?? [] => if it.per_alloc != null => named(it.source, it.at) & { per_alloc = it.per_alloc }]
  }
  drivers = { noun = "a driver", built_in = [], of = fn(job) => job.drivers }
}

let unlisted = fn(jobs, field, listed) => (
  let kind = kinds[field],
  let known = lists.group_by(listed + kind.built_in, str),
  let slips = names.slips_among(listed),
  let is_there = fn(it) =>
    it.name in known
    || it?.per_alloc == true && "\(it.name)[0]" in known
    || field == "datacenters" && lists.any(listed, fn(name) => names.matches(it.name, name) || names.matches(name, it.name)),
  let message = fn(name) => (
    let near = if len(listed) <= 32 then strings.nearest(name, listed) else lists.find(slips(name), fn(_) => true),
    not_in_cluster(
      "is \"\(name)\", which is not \(kind.noun) of the cluster",
      rules.did_you_mean(near) ?? "if it is, add it to `\(field)` under `[cluster]`"
    )
  ),
  [
    for one in entries.of(jobs, kind.of) =>
      if entries.is_known(one.it.name) && rules.is_final(one.it.name) && !is_there(one.it) =>
        entries.finding(one, message(one.it.name))
  ]
)

fn(jobs, cluster) => [
  for field, listed in cluster ?? {} => if listed != null && field in kinds =>
    for found in unlisted(jobs, field, listed) => found
]
