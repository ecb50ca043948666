# What `jobc build` and `jobc check` merge into a file.

let lists = import "../std/lists.jl"

## Two jobs have the same ID, namespace and region. Nomad takes them for one job, so the later would
## replace the earlier.
##   wrong in a job: id = "cart"
##   right: id = "shop"
##   both in example.jl: job.cart.group.web.task.app = { driver = "docker", config.image = "cart:1.0" }
let duplicate_job = rule("duplicate-job", "error")

{
  job: {
    *: import "blocks/job.jl"
    [key] = { id ?= key, name ?= key }

    for again in lists.duplicates(values(self), fn(job) => [job.region, job.namespace, job.id]) {
      fail duplicate_job(
        "is that of an earlier job too, which this one would replace",
        help = "give it another `id` or `namespace`"
      ) at again.id
    }
  }
}
