# Lookups and upstreams that will find nothing, going by the services that the project provides.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let rules = import "../rules.jl"
let entries = import "entries.jl"
let names = import "names.jl"
let uses = import "uses.jl"

## A template or an upstream asks for a service that no job provides, and its name is nearly that of one.
## With `services` under `[cluster]`, any name that is in neither place is reported. The template gets an
## empty list, and the upstream no endpoints.
##   both in a group: service.orders-db = {}
##   wrong in a task: template."local/a".data = '{{ range service "order-db" }}{{ .Port }}{{ end }}'
##   right: template."local/a".data = '{{ range service "orders-db" }}{{ .Port }}{{ end }}'
let unknown_service = rule("unknown-service", "warn")

## A service is there, but not where a template or an upstream looks for it: it has the other provider,
## is in another namespace, lacks the tag, or has no Connect sidecar. The template gets an empty list, and
## the upstream no endpoints.
##   both in a group: service.db.provider = "nomad"
##   wrong in a task: template."local/a".data = '{{ range service "db" }}{{ .Port }}{{ end }}'
##   right: template."local/a".data = '{{ range nomadService "db" }}{{ .Port }}{{ end }}'
let unreachable_service = rule("unreachable-service", "warn")

# Consul's and Nomad's agents register these themselves.
let of_agents = ["consul", "nomad", "nomad-client"]

let asks = fn(use) => "\(if use.is_upstream then "leads to" else "looks up") \"\(use.it.name)\""

let unreachable = fn(use, other, why, help, note) => entries.finding(
  use,
  unreachable_service("\(asks(use)), which \(entries.job_of(other, use)) \(why)", help),
  other,
  note
)

let wrong_provider = fn(use, other) =>
  if other.it.provider == "consul" then unreachable(
    use, other, "registers in Consul and not in Nomad",
    "call `service`, or give the service `provider = \"nomad\"`", "registered in Consul"
  )
  else unreachable(
    use, other, "registers in Nomad and not in Consul",
    if use.needs_mesh then "the mesh has only Consul's services"
    else "call `nomadService`, or give the service `provider = \"consul\"`",
    "registered in Nomad"
  )

let wrong_namespace = fn(use, other) => unreachable(
  use, other, "provides only in the namespace \"\(other.job.namespace)\"",
  "`nomadService` sees only its own job's namespace, \"\(use.job.namespace)\"", "in another namespace"
)

let no_sidecar = fn(use, other) => unreachable(
  use, other, "provides with no Connect sidecar",
  "give that service `connect.sidecar_service`", "not in the mesh"
)

let no_tag = fn(use, other, tags) => entries.finding(
  use,
  unreachable_service(
    "\(asks(use)) with the tag \"\(use.it.tag)\", which \(entries.job_of(other, use)) does not give it",
    rules.did_you_mean(strings.nearest(use.it.tag, lists.slice(tags, 0, 64)))
  ),
  other,
  "lacks the tag"
)

let unknown = fn(use, near, other, is_listed) => entries.finding(
  use,
  unknown_service(
    "\(asks(use)), which no job provides\(if is_listed then " and `[cluster]` does not list" else "")",
    if other != null then "did you mean \"\(near)\", of \(entries.job_of(other, use))?"
    else rules.did_you_mean(near) ?? "if it runs outside the project, add it to `services` there"
  ),
  other,
  "a service with nearly that name"
)

# What all the instances of one service have together.
let together = fn(instances) => {
  let tags = [for one in instances => for tag in one.it.tags ?? [null] => tag]
  let by_name = lists.group_by([for tag in tags => if tag != null => tag], strings.lower)
  let may_hide = names.hidden_among(tags)
  let is_open = lists.any(instances, fn(one) => one.it.has_open_tags != false)
  first = instances[0]
  all_tags = keys(by_name)
  is_in_mesh = lists.any(instances, fn(one) => one.it.is_in_mesh != false)
  # Only Consul ignores a tag's case.
  may_have = fn(tag) =>
    is_open || may_hide(tag)
    || strings.lower(tag) in by_name && (first.it.provider == "consul" || tag in by_name[strings.lower(tag)])
}

fn(jobs, project) => (
  let all = entries.of(jobs, fn(job) => job.services),
  let provided = uses.provided(jobs),
  let by_address = { for address, same in lists.group_by(provided, uses.address_of) { "\(address)" = together(same) } },
  let by_name = lists.group_by(provided, fn(one) => one.it.name),
  let own = lists.group_by(provided, fn(one) => entries.key([one.job.number, one.it.name])),
  let listed = project.cluster?.services,
  let outside = lists.group_by(of_agents + (listed ?? []), strings.lower),
  let slips = names.slips_among(keys(by_name) + (listed ?? [])),
  let may_be_hidden = names.hidden_among(
    [for job in jobs => if job.services == null => null]
    + [for one in all => if uses.is_placed(one) then one.it.name else null]
  ),
  let behind_gateway = names.hidden_among([for one in all => for name in one.it.gateway_to ?? [null] => if name == "*" then null else name]),
  let gateways = lists.group_by([for one in all => for name in one.it.gateway_to ?? [] => name ?? ""], strings.lower),

  # Unless the project is whole, only what a job provides itself is evidence against it.
  let provider_of = fn(use, name) => lists.find(
    entries.under(own, entries.key([use.job.number, name]))
    + (if project.is_complete then entries.few(entries.under(by_name, name)) else []),
    fn(_) => true
  ),

  let if_found = fn(use, found) => [
    if use.needs_mesh && !found.is_in_mesh && provider_of(use, found.first.it.name) != null =>
      no_sidecar(use, found.first)
    if use.tag != "" && project.is_complete && !found.may_have(use.tag) => no_tag(use, found.first, found.all_tags)
  ],

  let if_absent = fn(use) => (
    let other = provider_of(use, use.it.name),
    let near = lists.find(slips(use.it.name), fn(name) => !(name in by_name) || provider_of(use, name) != null),
    if other != null then
      [if other.it.provider == use.provider then wrong_namespace(use, other) else wrong_provider(use, other)]
    else if near != null && (project.is_complete || near in by_name) then
      [unknown(use, near, provider_of(use, near), listed != null)]
    else [if listed != null && project.is_complete => unknown(use, null, null, true)]
  ),

  let is_excused = fn(use) =>
    strings.lower(use.it.name) in outside
    || may_be_hidden(use.it.name)
    || use.needs_mesh && (strings.lower(use.it.name) in gateways || behind_gateway(use.it.name)),

  [
    for use in uses.wanted(jobs) => if !use.it.is_remote =>
      for found in (if use.address in by_address then if_found(use, by_address[use.address]) else if_absent(use)) =>
        if !is_excused(use) => found
  ]
)
