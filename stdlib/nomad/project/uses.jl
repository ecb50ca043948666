# The services that jobs provide and those that they ask for, under addresses that are equal when one
# finds the other. The checks and the graph share this.

let strings = import "../../std/strings.jl"
let rules = import "../rules.jl"
let entries = import "entries.jl"

# Nomad's services are kept by namespace. Consul has one catalog, and ignores case.
let address = fn(provider, job, name) =>
  if provider == "nomad" then "nomad \(job.namespace) \(name)" else "consul \(strings.lower(name))"

## Whether it is known where a service is registered.
is_placed = fn(one) => one.it.provider == "consul" || one.it.provider == "nomad" && one.job.namespace != null

let is_final = fn(name) => entries.is_known(name) && rules.is_final(name)

## The services whose names are known.
provided = fn(jobs) =>
  [for one in entries.of(jobs, fn(job) => job.services) => if is_placed(one) && is_final(one.it.name) => one]

address_of = fn(one) => address(one.it.provider, one.job, one.it.name)

let use = fn(one, where, is_sidecars) => {
  job = one.job
  it = one.it
  provider = where
  is_upstream = is_sidecars
  # Nomad registers a sidecar under its service's name with this ending, and with tags of its own.
  let is_of_proxy = where == "consul" && strings.ends_with(it.name, "-sidecar-proxy")
  needs_mesh = is_upstream || is_of_proxy || it.function == "connect"
  tag = if is_upstream || needs_mesh then "" else it.tag
  "address" = address(where, job, if is_of_proxy then strings.trim_suffix(it.name, "-sidecar-proxy") else it.name)
}

## The lookups and upstreams whose names are known.
wanted = fn(jobs) => [
  for one in entries.of(jobs, fn(job) => job.lookups) =>
    if is_placed(one) && is_final(one.it.name) && entries.are_known([one.it.tag, one.it.is_remote]) =>
      use(one, one.it.provider, false)
  for one in entries.of(jobs, fn(job) => job.upstreams) =>
    if is_final(one.it.name) && one.it.is_remote != null => use(one, "consul", true)
]
