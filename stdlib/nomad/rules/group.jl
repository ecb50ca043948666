# A group's rules for its tasks and their mounts, its restarts, and its retired fields.

let durations = import "../../std/durations.jl"
let lists = import "../../std/lists.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"

## A group has no task, and no Connect sidecar or gateway for which Nomad would add one. Nomad
## refuses the job.
##   both: job.shop.group.web.count = 2
##   right: job.shop.group.web.task.app = { driver = "docker", config.image = "shop:1.0" }
let empty_group = rule("empty-group", "error")

## A `restart` policy has too short an interval, or attempts that do not fit its interval or its
## mode. Nomad refuses the job.
##   wrong in a group: restart.interval = "1s"
##   right: restart.interval = "30m"
let invalid_restart = rule("invalid-restart", "error")

## Every task of a group has a `lifecycle`, so there is no main task for them to run before, beside
## or after.
##   both in a task: lifecycle.hook = "prestart"
##   right in example.jl: job.shop.group.web.task.main = { driver = "docker", config.image = "shop:1.0" }
let no_main_task = rule("no-main-task", "warn")

let is_main = fn(task) => !rules.is_set(task.lifecycle?.hook)

# Nomad adds a task to the group for each of these.
let has_gateway = fn(group) => lists.any(values(group.service), fn(s) => s.connect?.gateway != null)
let has_sidecar = fn(group) => lists.any(values(group.service), services.has_sidecar)

let old_disconnect = import "old_disconnect.jl"

let restarts_fit = fn(restart) =>
  restart.delay <= "0s"
  || restart.attempts <= durations.nanoseconds(restart.interval) / durations.nanoseconds(restart.delay)

{
  let group = self
  let volumes = rules.names(group.volume)
  let tasks = values(group.task)
  let restart = group.restart

  if len(tasks) == 0 {
    assert has_gateway(group) || has_sidecar(group) else empty_group(
      "is required: a group needs at least one task",
      help = "add one, as in `task.app = { driver = \"docker\", config.image = \"…\" }`"
    ) at group.task
  } else if !lists.any(tasks, is_main) && !has_gateway(group) {
    warn no_main_task(
      "leaves the group with no main task, as every task has a `lifecycle`",
      help = "remove it from the task that does the group's work"
    ) at tasks[0].lifecycle
  }

  for t in tasks {
    assert t.name != null else rules.missing_name("is required") at t.name
    if ports.has_networks(t.resources) {
      warn (import "task_network.jl").deprecated(group, t) at t.resources
    }

    for m in t.volume_mount {
      assert m.volume == null || m.volume in volumes
      else rules.no_such_volume(m.volume, volumes) at m.volume
    }
  }

  if len(tasks) > 1 {
    for t in lists.duplicates(tasks, fn(t) => t.name) {
      assert t.name == null else rules.duplicate_block_name(
        "must be unique in the group, but another task is \"\(t.name)\" too"
      ) at t.name
    }
    for i, t in [for t in tasks => if t.leader => t] {
      assert i == 0 else rules.invalid_task(
        "must be false, since an earlier task leads the group",
        fix = false
      ) at t.leader
    }
  }

  # Outside a job, the fields that depend on its type are still null.
  if restart.interval != null && restart.interval < "5s" {
    fail invalid_restart("must be at least \"5s\", but it is \"\(restart.interval)\"")
    at restart.interval
  } else if restart.attempts == 0 {
    assert restart.mode != "delay" else invalid_restart(
      "must be \"fail\" where `attempts` is 0",
      help = "allow an attempt, or let the allocation fail",
      fix = "fail"
    ) at restart.mode
  } else if restart.attempts != null && restart.interval != null && restart.delay != null {
    assert restarts_fit(restart) else invalid_restart(
      "cannot fit \(restart.attempts) attempts, \"\(restart.delay)\" apart, " +
      "in an interval of \"\(restart.interval)\"",
      help = "lengthen `interval`, or lower `attempts` or `delay`"
    ) at restart
  }

  if group.max_client_disconnect != null
    || group.stop_after_client_disconnect != null
    || group.prevent_reschedule_on_lost == true {
    for message in old_disconnect.errors(group) { fail message at group }
    for message in old_disconnect.warnings(group) { warn message at group }
  }
}
