# `render(job, sample)`: the text of each template, by its group, its task and its destination.

let Job = import "blocks/job.jl"
let Sample = import "templates/sample.jl"
let rendering = import "templates/rendering.jl"

fn(job: Job, sample: Sample ?= {}) => {
  for task in rendering.tasks(job) {
    for it in rendering.of_task(task, sample) { "\(it.group)"."\(it.task)"."\(it.destination)" = it.text }
  }
}
