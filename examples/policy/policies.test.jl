# A test applies a policy as a build does: it merges the schema of jobs, a job and the policy.

let under = fn(policy, task, job ?= {}) => (
  let plain = { driver = "docker", config.image ?= "shop:1" },
  let file: { job: Map(stanza.job) } = { job.a = job & { group.g.task.t = plain & task } } & policy,
  file.job.a
)
let task_under = fn(policy, task, job ?= {}) => under(policy, task, job).group.g.task.t

let log-sidecar = import "log-sidecar.jl"
test."a service ships its logs" = {
  actual = keys(under(log-sidecar, {}).group.g.task)
  expected = ["t", "log-shipper"]
}
test."a batch job does not" = {
  actual = keys(under(log-sidecar, {}, { type = "batch" }).group.g.task)
  expected = ["t"]
}

let ceilings = import "memory-ceilings.jl"
let large = { resources.memory = 2048 }
test."refuses too much memory" = { actual = under(ceilings, large), fails = "must be at most 1024" }
test."analytics may have more" = {
  actual = task_under(ceilings, large, { namespace = "analytics" }).resources.memory
  expected = 2048
}

let owner = import "owner.jl"
test."refuses a job with no owner" = { actual = under(owner, {}), fails = "missing-field" }
test."takes a known team" = {
  actual = under(owner, {}, { meta.owner = "search" }).meta.owner
  expected = "search"
}

let pinned = import "pinned-images.jl"
test."refuses an image with no tag" = {
  actual = under(pinned, { config.image = "registry:5000/shop" })
  fails = "must have a tag"
}
test."takes a version" = { actual = task_under(pinned, {}).config.image, expected = "shop:1" }

let unprivileged = import "unprivileged.jl"
test."refuses a privileged container" = {
  actual = under(unprivileged, { config.privileged = true })
  fails = "may not be privileged"
}
