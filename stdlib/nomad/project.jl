# The checks between jobs. Jobs are evaluated apart, so each is first boiled down to plain data.

let lists = import "../std/lists.jl"

## Two files hold jobs with the same ID, namespace and region, so each would replace the other.
##   both in a.jl: job.shop.group.web.task.app = { driver = "docker", config.image = "shop:1.0" }
##   wrong in b.jl: job.shop.group.web.task.app = { driver = "docker", config.image = "cart:1.0" }
##   right: job.cart.group.web.task.app = { driver = "docker", config.image = "cart:1.0" }
##   both in the command: jobc check .
let job_in_two_files = rule("job-in-two-files", "warn")

about = fn(job) => { id = job.id, namespace = job.namespace ?? "default", region = job.region }

concerns_itself = fn(_) => false

findings = fn(jobs, _) => [
  for all in lists.group_by(jobs, fn(it) => builtin.to_json([it.id, it.namespace, it.region], false)) =>
    for it in all => if it.base != all[0].base => {
      job = it
      at = ["id"]
      message = job_in_two_files("is that of a job in `\(all[0].file)` too")
      also = { job = all[0], at = ["id"], note = "the other job" }
    }
]

graph = fn(jobs, _) => builtin.join([for it in jobs => it.id], "\n")
