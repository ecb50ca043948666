# A job's rules for which groups it has, and how many copies of each.

let lists = import "../../std/lists.jl"
let inheritance = import "../inheritance.jl"
let rules = import "../rules.jl"
let versions = import "../versions.jl"

## A job has no group, so there is nothing to run. Nomad refuses it.
##   wrong: job.shop = {}
##   right: job.shop.group.web.task.app = { driver = "docker", config.image = "shop:1.0" }
let empty_job = rule("empty-job", "error")

## One group asks for more than 50,000 allocations, which servers refuse unless their
## `job_max_count` is raised.
##   wrong in a group: count = 60_000
##   right: count = 600
let count_too_high = rule("count-too-high", "error")

## A job's groups add up to more than 50,000 allocations, which servers refuse unless their
## `job_max_count` is raised.
##   both in a job: group.web.count = 30_000
##   both: group.api.task.app = { driver = "docker", config.image = "api:1.0" }
##   wrong: group.api.count = 30_000
##   right: group.api.count = 300
let total_count_too_high = rule("total-count-too-high", "warn")

let most_allocations = 50_000

# Capped, so that no count can overflow the sum.
let capped = fn(count) => if count > most_allocations then most_allocations + 1 else count
let total_count = fn(groups) =>
  lists.sum([for g in groups => capped(inheritance.count(g))])

{
  let job = self
  let groups = values(job.group)

  assert len(groups) > 0 else empty_job(
    "is required: a job needs at least one group",
    help = "add one with a task, as in `group.web.task.app = { … }`"
  ) at job.group

  if len(groups) > 1 {
    for g in lists.duplicates(groups, fn(g) => g.name) {
      assert g.name == null
      else rules.duplicate_block_name(
        "must be unique in the job, but another group is \"\(g.name)\" too"
      ) at g.name
    }
  }

  if total_count(groups) > most_allocations && !versions.before("1.11.0") {
    let largest = lists.last(lists.sort(groups, inheritance.count))
    let excess = {
      message = "takes the job past \(most_allocations) allocations"
      help = "if your servers raise `job_max_count`, end the line with `# jobc: ignore`"
    }
    # One count so large is a slip. Many groups that add up to it may suit their servers.
    if inheritance.count(largest) > most_allocations {
      fail count_too_high(excess) at largest.count
    } else {
      warn total_count_too_high(excess) at largest.count
    }
  }

  for g in groups {
    assert g.name != null else rules.missing_name("is required") at g.name

    if g.scaling?.max != null {
      let min = g.scaling.min
      let max = g.scaling.max

      if g.count == null || max < (min ?? 0) {
        assert max >= (min ?? 1) else rules.invalid_scaling(
          "must be at least \(min ?? 1), the group's smallest count, but it is \(max)"
        ) at g.scaling.max
      } else {
        assert g.count <= max else rules.invalid_scaling(
          "must be at most `scaling.max`, which is \(max), but it is \(g.count)"
        ) at g.count
        # A count of 0 stands for each region's own.
        assert g.count >= (min ?? 0) || g.count == 0 && len(job.multiregion?.region ?? {}) > 0
        else rules.invalid_scaling(
          "must be at least `scaling.min`, which is \(min), but it is \(g.count)"
        ) at g.count
      }
    }
  }
}
