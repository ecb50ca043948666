# What `jobc build` and `jobc check` merge into a file.

let lists = import "../std/lists.jl"

{
  job: {
    *: import "blocks/job.jl"
    [key] = { id ?= key, name ?= key }

    for again in lists.duplicates(values(self), fn(job) => [job.region, job.namespace, job.id]) {
      assert false else {
        message = "is that of an earlier job too, which this one would replace"
        help = "give it another `id` or `namespace`"
      } at again.id
    }
  }
}
