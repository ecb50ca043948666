# The edits that make a job from JSON the one that a person would have written.

let lists = import "../../std/lists.jl"
let connect = import "connect.jl"
let constraints = import "constraints.jl"
let details = import "details.jl"
let edits = import "edits.jl"
let policies = import "policies.jl"

let default_identity = { name = "default", aud = ["nomadproject.io"] }

let has_default_identity = fn(task) =>
  lists.any(task.identity, fn(i) => i.name == default_identity.name && i.aud == default_identity.aud)

# People strip the indexes from jobs that they keep in files, so those are not the only sign.
let was_stored = fn(job) =>
  (job.state?.CreateIndex ?? 0) != 0
  || job.state?.NomadTokenID != null
    && lists.all(job.group, fn(group) => lists.all(group.task, has_default_identity))

let unnamed_check = fn(service) => "service: \"\(service.name)\" check"

let stored_service = fn(service) => edits.all([
  edits.each(service.check, fn(check) => edits.all([
    edits.forget_equal(check, { name = unnamed_check(service) })
    edits.when(service.check_restart == null, edits.forget_equal(check.check_restart, { grace = "1s" }))
  ]))
  edits.when(service.provider == "consul", edits.forget(service.identity, ["name", "service_name"]))
])

let stored_identity = fn(identity) => edits.when(identity.name == "default", edits.all([
  edits.forget(identity, ["aud"])
  edits.when(lists.difference(identity.written, keys(default_identity)) == [], edits.drop([identity]))
]))

let stored_task = fn(task) => edits.all([
  edits.each(task.identity, stored_identity)
  edits.each(task.service, stored_service)
  # Nomad takes a task of this name for the group itself, and so leaves its services' `task` alone.
  edits.when(
    task.name != "group",
    edits.each(task.service, fn(service) => edits.forget_equal(service, { task = task.name }))
  )
])

let stored_job = fn(job) => edits.all([
  edits.forget_equal(job, { region = "global", priority = 50, extra_json = { Stop = true } })
  edits.when(job.namespace == "default", edits.forget_equal(job, { node_pool = "default" }))
  edits.forget_equal(job, { namespace = "default" })
  edits.each(job.group, fn(group) => edits.all([
    edits.each(group.service, stored_service)
    edits.each(group.task, stored_task)
    constraints.implied(job, group)
    connect.injected(group)
  ]))
])

fn(job) => edits.all([
  edits.when(was_stored(job), stored_job(job))
  policies.inherited(job, was_stored(job))
  edits.each(job.group, details.of_group)
])
