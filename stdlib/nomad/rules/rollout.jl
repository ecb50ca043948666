# A job's rules for `update` and `migrate`, as they stand in each group after inheritance.

let lists = import "../../std/lists.jl"
let inheritance = import "../inheritance.jl"
let services = import "../services.jl"

## An `update` policy promotes canaries that it does not have, or has deadlines too short for what
## must happen within them. Nomad refuses the job.
##   wrong in a group: update = { auto_promote = true }
##   right: update = { auto_promote = true, canary = 1 }
let invalid_update = rule("invalid-update", "error")

## A `migrate` policy has no health check, or a deadline shorter than its `min_healthy_time`. Nomad
## refuses the job.
##   wrong in a group: migrate = { min_healthy_time = "1m", healthy_deadline = "30s" }
##   right: migrate = { min_healthy_time = "1m", healthy_deadline = "5m" }
let invalid_migrate = rule("invalid-migrate", "error")

## `update.max_parallel` is more than the group's count, so an update stops every allocation at the
## same time.
##   both in a group: count = 2
##   wrong: update.max_parallel = 3
##   right: update.max_parallel = 1
let update_all_at_once = rule("update-all-at-once", "warn")

## Some groups with canaries have `auto_promote` and others do not. Nomad then promotes none of them
## by itself, and the deployment waits.
##   both in a job: group.web.update = { canary = 1, auto_promote = true }
##   both: group.api.task.app = { driver = "docker", config.image = "api:1.0" }
##   wrong: group.api.update = { canary = 1 }
##   right: group.api.update = { canary = 1, auto_promote = true }
let mixed_auto_promote = rule("mixed-auto-promote", "warn")

# The message for whichever of two durations is blamed for their being in the wrong order.
let out_of_order = fn(block, blamed, short, long, less, more) =>
  if blamed == short
  then "must be \(less) `\(long)`, which is \"\(block[long])\", but it is \"\(block[short])\""
  else "must be \(more) `\(short)`, which is \"\(block[short])\", but it is \"\(block[long])\""

let not_shorter = fn(block, blamed, short, long) =>
  out_of_order(block, blamed, short, long, "less than", "more than")

{
  let job = self

  if job.type == "service" || job.type == "system" {
    for own in inheritance.variants(job, "update") {
      let of = fn(name) => inheritance.field(inheritance.update, job.update, own, name)
      let healthy = of("healthy_deadline")
      let progress = of("progress_deadline")
      let update = inheritance.merged(inheritance.update, job.update, own)
      let blame = fn(fields) => inheritance.culprit(inheritance.update, job.update, own, fields)

      if of("auto_promote") && of("canary") == 0 {
        let it = blame(["auto_promote", "canary"])
        fail invalid_update(
          if it.field == "canary" then "must be at least 1 where `auto_promote` is true"
          else "needs canaries to promote, but `canary` is 0",
          help = "set `canary = 1`, or `auto_promote = false`"
        ) at it.block[it.field]
      }

      if of("min_healthy_time") >= healthy {
        let it = blame(["min_healthy_time", "healthy_deadline"])
        fail invalid_update(not_shorter(update, it.field, "min_healthy_time", "healthy_deadline"))
        at it.block[it.field]
      }

      if healthy >= progress && progress > "0s" {
        let it = blame(["healthy_deadline", "progress_deadline"])
        fail invalid_update(not_shorter(update, it.field, "healthy_deadline", "progress_deadline"))
        at it.block[it.field]
      }
    }

    let updated = [for g in job.group => if (g.update ?? job.update) != null => g]
    let setting = fn(g, name) => inheritance.update_field(job, g, name)

    for g in updated {
      let count = inheritance.count(g)
      if count > 1 && setting(g, "max_parallel") > count {
        let block = if g.update?.max_parallel != null then g.update else job.update
        warn update_all_at_once(
          "is more than the \(count) allocations of group \"\(g.name)\", " +
          "so an update replaces them all at once",
          help = "lower it to keep some running"
        ) at block.max_parallel
      }
    }

    if len(updated) > 1 && lists.any(updated, fn(g) => setting(g, "auto_promote")) {
      for g in updated {
        if setting(g, "canary") > 0 && !setting(g, "auto_promote") {
          warn mixed_auto_promote(
            "must be true in every group with canaries, or no group is promoted by itself",
            help = "set `auto_promote = true` here too",
            edits = [{ set = [g, "update", "auto_promote"], to = true }]
          ) at g.update.auto_promote
        }
      }
    }
  }

  if job.type == "service" {
    for g in job.group {
      let deadline = inheritance.update_field(job, g, "progress_deadline")
      for t in services.tasks_and_proxies(g) {
        # A deadline that is too short for any task is the mistake, and is reported above.
        assert t.kill_timeout <= deadline
          || deadline <= "0s"
          || deadline <= inheritance.update_field(job, g, "healthy_deadline")
        else invalid_update(
          "must be at most the group's `update.progress_deadline`, " +
          "which is \"\(deadline)\", but it is \"\(t.kill_timeout)\"",
          help = "shorten it, or lengthen the deadline"
        ) at t.kill_timeout
      }
    }

    for own in inheritance.variants(job, "migrate") {
      let migrate = inheritance.merged(inheritance.migrate, job.migrate, own)
      let blame = fn(fields) => inheritance.culprit(inheritance.migrate, job.migrate, own, fields)

      if migrate.health_check == "" && migrate.max_parallel > 0 {
        let it = blame(["health_check"])
        fail invalid_migrate("must be \"checks\" or \"task_states\", unless `max_parallel` is 0")
        at it.block.health_check
      }

      if migrate.min_healthy_time > migrate.healthy_deadline {
        let it = blame(["min_healthy_time", "healthy_deadline"])
        fail invalid_migrate(
          out_of_order(
            migrate, it.field, "min_healthy_time", "healthy_deadline", "at most", "at least"
          )
        ) at it.block[it.field]
      }
    }
  }
}
