# The checks between jobs, and their graph. Jobs are evaluated apart, so each is first reduced to a
# record of plain data, and the rest works on those. Null in such a record means that jobc does not know.

let lists = import "../std/lists.jl"
let claims = import "project/claims.jl"
let cluster = import "project/cluster.jl"
let services = import "project/services.jl"
let traefik_names = import "project/traefik.jl"

## What a checked job shows to the others. Rust adds `number`, `file` and `base`.
about = import "project/about.jl"

let has_references = fn(service) =>
  service.connect != null
  || lists.any(service.tags, fn(tag) => builtin.starts_with(builtin.or_null(tag) ?? "", "traefik."))

let has_referring_services = fn(holder) => lists.any(values(holder.service), has_references)

## Whether a job that is checked alone, with no `[cluster]`, can have a finding. It must provide a
## service, and refer to one.
concerns_itself = fn(job) => (
  let tasks = [for g in job.group => for t in g.task => t],
  let holders = [for it in values(job.group) + tasks => if len(it.service) > 0 => it],
  len(holders) > 0
  && (lists.any(tasks, fn(t) => len(t.template) > 0) || lists.any(holders, has_referring_services))
)

## Each finding is `{ job, at, bytes, message, also }`, where `also` is `{ job, at, note }` or left out.
## `project` is `{ is_complete, environment, cluster }`.
findings = fn(jobs, project) => lists.flatten([
  claims.ids(jobs)
  services(jobs, project)
  claims.ports(jobs)
  claims.volumes(jobs)
  claims.variables(jobs)
  traefik_names(jobs, project)
  cluster(jobs, project.cluster)
])

## `graph(jobs, format)` is the text of a drawing, in "mermaid" or "dot".
graph = import "project/graph.jl"
