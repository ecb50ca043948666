# `update`, `migrate`, `reschedule` and `restart`, which the server merges from the outside in.
# A field need not be written where it would be inherited.

let lists = import "../../std/lists.jl"
let records = import "../../std/records.jl"
let inheritance = import "../inheritance.jl"
let edits = import "edits.jl"
let Job = import "../blocks/job.jl"

let blank_job = fn(kind) => Job & { type = kind, update = {}, migrate = {}, group.any = {} }

# What a block comes to, given what it would inherit.
let over = fn(outer, block) => inheritance.merged(outer, null, block)

let simplify = fn(block, outer) => edits.forget_equal(block, outer) + edits.prune(block)

let job_then_groups = fn(job, name, defaults) => edits.all([
  simplify(job[name], defaults)
  edits.each(job.group, fn(group) => simplify(group[name], over(defaults, job[name])))
])

# The server keeps only two fields of the job's `update`, and neither if `max_parallel` is 0.
let stored_update = fn(job, defaults) => (
  let kept = over(defaults, {
    for name in keys(defaults) { "\(name)" ?= null }
    max_parallel = job.update.max_parallel
    if job.update.max_parallel != 0 { stagger = job.update.stagger }
  }),
  let of_groups = lists.unique([for group in job.group => over(kept, group.update)]),
  # Where the job needs an `update` anyway, what its groups agree on goes there too.
  let shared =
    if kept == defaults || len(of_groups) != 1 then kept
    else of_groups[0] with records.pick(kept, ["max_parallel", "stagger"]),
  edits.all([
    edits.each(keys(shared), fn(name) => edits.put(job.update, name, shared[name]))
    edits.prune(job.update)
    edits.each(job.group, fn(group) => simplify(group.update, shared))
  ])
)

let restarts = fn(group, defaults) => edits.all([
  edits.forget_equal(group.restart, defaults)
  edits.each(group.task, fn(task) => simplify(task.restart, over(defaults, group.restart)))
])

# `unlimited = false` alone would hide that it turns rescheduling off.
let spell_out_attempts = fn(policy) => edits.when(
  policy?.unlimited == false && policy.attempts == 0,
  edits.put(policy, "attempts", 0)
)

let of_known_type = fn(job, was_stored, blank) => edits.all([
  if !(job.type in ["service", "system"]) then edits.when(was_stored, edits.drop([job.update]))
  else if was_stored && job.update != null then stored_update(job, blank.update)
  else job_then_groups(job, "update", blank.update)

  edits.when(job.type == "service", job_then_groups(job, "migrate", blank.migrate))
  edits.when(
    job.type in keys(inheritance.reschedule),
    job_then_groups(job, "reschedule", inheritance.reschedule[job.type])
  )
  edits.each([job] + job.group, fn(owner) => spell_out_attempts(owner.reschedule))
  edits.each(job.group, fn(group) => restarts(group, blank.group.any.restart))
])

inherited = fn(job, was_stored) => edits.when(
  job.type in ["service", "batch", "system", "sysbatch"],
  of_known_type(job, was_stored, blank_job(job.type))
)
