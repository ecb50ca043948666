# What `jobc render` and the function `render` give for a job.

let lists = import "../../std/lists.jl"
let records = import "../../std/records.jl"
let rules = import "../rules.jl"
let variables = import "../variables.jl"
let running = import "running.jl"
let Sample = import "sample.jl"

let world_of = fn(job, group, task, sample: Sample) => {
  let node = { for name, value in sample.node { if value != null { "\(name)" = str(value) } } }
  "sample" = sample
  env = fn(name) => variables.value(name, job, group, task, node)
}

let incomplete = fn(message, bytes ?= null, help ?= null) =>
  running.incomplete_rendering({ message = message, bytes = bytes, help = help })

let lack = fn(lookup) =>
  if lookup.is_secret then "gives `\(lookup.name)` a name made from a secret, which the sample lacks"
  else lookup.answer.lacks

let is_garbled = fn(finding) => finding.verdict == "garbled"

let Rendered = { job: String, group: String, task: String, destination: String, text: String? }

# The rules of a record with a schema run when its `text` is read.
let rendered = fn(of_job, of_group, of_task, file, sample): Rendered => {
  let world = world_of(of_job, of_group, of_task, sample)
  let result = running.run(of_task, file, world, explores = false)
  let lacking = [for it in result.lookups => if it.answer?.lacks != null => it]

  job = of_job.id
  group = of_group.name
  task = of_task.name
  destination = file.destination
  text = if rules.is_set(file.data) then result.text else null

  if !rules.is_set(file.data) {
    warn incomplete("is a file on the node, which is not rendered") at file.source
  } else {
    for finding in result.findings { fail running.message(finding) at file.data }
    for it in lists.unique(lacking, fn(it) => it.answer.lacks) {
      warn incomplete(lack(it), it.bytes, "`--write-sample FILE` writes a sample to fill in")
      at file.data
    }
    if result.has_placeholders && lacking == [] && lists.all(result.findings, is_garbled) {
      warn incomplete("has placeholders for what the sample does not say") at file.data
    }
  }
}

## A sample with its defaults.
checked = fn(sample: Sample) => sample

## Each task of a job, as `{ job, group, task }`.
tasks = fn(of_job) => [for g in of_job.group => for t in g.task => { job = of_job, group = g, task = t }]

## Each template of one of those.
of_task = fn(it, sample) => [for file in it.task.template => rendered(it.job, it.group, it.task, file, sample)]

## The text of a template with no sample, or null if it fails.
preview = fn(job, group, task, file) =>
  running.run(task, file, world_of(job, group, task, {}), explores = false).text

## One sample from several.
joined = records.overlay

## A sample with null for all that the templates of one of those look up.
lookups_of = fn(it) => joined([
  for file in it.task.template => if rules.is_set(file.data) =>
    for lookup in running.run(it.task, file, world_of(it.job, it.group, it.task, {})).lookups =>
      if lookup.answer?.entry != null && !lookup.is_secret => lookup.answer.entry(lookup.reads)
])
