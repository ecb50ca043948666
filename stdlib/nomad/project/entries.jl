# What the checks between jobs share: the entries of all jobs as one list, and findings about them.

let lists = import "../../std/lists.jl"
let records = import "../../std/records.jl"

## Whether a part of `about` was computed, and is not masked.
is_known = fn(value) => value != null && !(builtin.kind(value) == "string" && builtin.contains(value, "(secret)"))

## Whether all of these are.
are_known = fn(parts) => !(null in parts) && !builtin.contains(key(parts), "(secret)")

## Each element of the list that `part` picks from each job, as `{ job, it }`.
of = fn(jobs, part) => [for one in jobs => for element in part(one) ?? [] => if element != null => { job = one, it = element }]

## A key for `group_by` from several values.
key = fn(parts) => builtin.to_json(parts, false)

## The entries under a key of an index.
under = fn(index, name) => if name in index then index[name] else []

## What tells a job from the others on a cluster.
identity = fn(job) => key([job.region, job.namespace, job.id])

## Whether both jobs can run at once. Versions of one job do not, nor do two jobs with one ID.
are_rivals = fn(job, other) =>
  job.base != other.base
  && job.id != null
  && other.id != null
  && (job.id != other.id || job.namespace != other.namespace || job.region != other.region)

## The entries that each of a group is compared with. They are few, so that the work stays linear.
few = fn(entries) => if len(entries) <= 8 then entries else lists.slice(entries, 0, 8)

## A finding at an entry. `other` is an entry to show as well, with the `note`.
finding = fn(entry, words, other ?= null, note ?= null) => {
  job = entry.job
  at = entry.it.at
  bytes = records.get(entry.it, "bytes")
  message = words
  if other != null { also = { job = other.job, at = other.it.at, "note" = note } }
}

## The other entry's job, for a message about this entry.
job_of = fn(other, entry) =>
  if other.job.number == entry.job.number then "this job"
  else if other.job.id == null then "the job in \(other.job.file)"
  else "the job \"\(other.job.id)\" in \(other.job.file)"
