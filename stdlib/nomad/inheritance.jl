# What a group inherits from its job, and a task from its group.
#
# Nomad takes each field from the inner block, else from the outer one, else from its defaults.

let lists = import "../std/lists.jl"

let read = fn(block, name) => if block == null then null else block[name]

## Nomad's values for an `update` block. They are defaults, so that a job's schema can take them in.
update = {
  max_parallel ?= 1
  health_check ?= "checks"
  min_healthy_time ?= "10s"
  healthy_deadline ?= "5m"
  progress_deadline ?= "10m"
  stagger ?= "30s"
  canary ?= 0
  auto_revert ?= false
  auto_promote ?= false
}

## The same for a `migrate` block.
migrate = {
  max_parallel ?= 1
  health_check ?= "checks"
  min_healthy_time ?= "10s"
  healthy_deadline ?= "5m"
}

## Nomad's values for a `reschedule` block, by the job's type.
reschedule = {
  service = {
    attempts = 0
    interval = "0s"
    unlimited = true
    delay = "30s"
    delay_function = "exponential"
    max_delay = "1h"
  }
  batch = {
    attempts = 1
    interval = "24h"
    unlimited = false
    delay = "5s"
    delay_function = "constant"
    max_delay = "0s"
  }
  # Only an older Nomad takes the block in such a job.
  sysbatch = {
    attempts = 0
    interval = "0s"
    unlimited = false
    delay = "0s"
    delay_function = ""
    max_delay = "0s"
  }
}

## One field of the block that is in force. Either of `outer` and `inner` may be null.
field = fn(defaults, outer, inner, name) =>
  (if inner != null then inner[name] else null)
  ?? (if outer != null then outer[name] else null)
  ?? defaults[name]

## All of that block.
merged = fn(defaults, outer, inner) => {
  for name in keys(defaults) {
    "\(name)" = field(defaults, outer, inner, name)
  }
}

## The `{ block, field }` to blame where the `fields` do not agree: the first that the inner block
## sets, or else the first that the outer one changes.
culprit = fn(defaults, outer, inner, fields) => lists.first([
  for field in fields => if read(inner, field) != null => { block = inner, field = field }
  for field in fields => if (read(outer, field) ?? defaults[field]) != defaults[field] =>
    { block = outer, field = field }
  { block = inner ?? outer, field = fields[0] }
])

## The groups' own blocks of a kind, and one null for all the groups that have only the job's.
variants = fn(job, kind) => [
  if job[kind] != null && lists.any(values(job.group), fn(g) => g[kind] == null) => null
  for g in job.group => if g[kind] != null => g[kind]
]

## How many copies of a group start.
count = fn(group) => group.count ?? group.scaling?.min ?? 1

## A task's access to Vault. The nearest block counts whole.
vault = fn(job, group, task) => task.vault ?? group.vault ?? job.vault

## One field of the `update` block that is in force for a group.
update_field = fn(job, group, name) => field(update, job.update, group.update, name)
