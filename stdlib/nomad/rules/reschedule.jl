# A job's rules for `reschedule`, as it stands in each group after inheritance.

let durations = import "../../std/durations.jl"
let lists = import "../../std/lists.jl"
let numbers = import "../../std/numbers.jl"
let inheritance = import "../inheritance.jl"
let types = import "../types.jl"
let versions = import "../versions.jl"

## A `reschedule` policy contradicts itself, or leaves no room for its attempts, once the group's,
## the job's and the default values are merged. Nomad refuses the job.
##   wrong in a group: reschedule = { attempts = 3, interval = "24h" }
##   right: reschedule = { attempts = 3, interval = "24h", unlimited = false }
let invalid_reschedule = rule("invalid-reschedule", "error")

# The release that lowered the least delay from five seconds to one.
let short_delays = "2.0.6"

# About the most seconds that Nomad can count.
let longest = 9_000_000_000

# The seconds that Nomad reckons some attempts to need, where `left` more follow the current `wait`.
# It counts only the last wait until they reach the ceiling, and adds them up from there.
let span = {
  exponential = fn(left, wait, ceiling) =>
    if left <= 0 then wait
    else if wait * 2 > ceiling then wait + left * ceiling
    else exponential(left - 1, wait * 2, ceiling)

  fibonacci = fn(left, previous, wait, ceiling) =>
    if left <= 0 then wait
    else if previous + wait > ceiling then left * ceiling
    else fibonacci(left - 1, wait, previous + wait, ceiling)
}

# Nomad's own doubling overflows after so many attempts, and it lets the later ones pass.
let countable_doublings = fn(delay) => numbers.floor(numbers.log(longest / delay, 2))

let seconds_needed = fn(growth, attempts, delay, ceiling) =>
  if growth == "constant" then attempts * delay
  else if growth == "fibonacci" then span.fibonacci(attempts - 2, delay, delay, ceiling)
  else span.exponential(lists.min([attempts - 1, countable_doublings(delay)]), delay, ceiling)

let too_short = fn(least, actual) => "must be at least \(least), but it is \"\(actual)\""

{
  let job = self

  if versions.before("1.11.0") {
    for g in job.group {
      if g.stop_after_client_disconnect != null || g.prevent_reschedule_on_lost == true {
        for message in (import "old_disconnect.jl").errors_in(job, g) { fail message at g }
      }
    }
  }

  if job.type in ["service", "batch"] || job.type == "sysbatch" && versions.before("1.11.0") {
    let defaults = inheritance.reschedule[job.type]

    for own in inheritance.variants(job, "reschedule") {
      let policy = inheritance.merged(defaults, job.reschedule, own)
      let blame = fn(fields) => inheritance.culprit(defaults, job.reschedule, own, fields)
      let grows = policy.delay_function != "constant"

      # Each rule relies on those before it, and none applies to a policy that allows no attempts.
      if policy.attempts > 0 && policy.unlimited {
        let it = blame(["unlimited", "attempts"])
        fail invalid_reschedule(
          if it.field == "unlimited" then "must be false while `attempts` is \(policy.attempts)"
          else "cannot limit the attempts while `unlimited` is true",
          help = "set `unlimited = false` to count attempts, or `attempts = 0` to try for ever"
        ) at it.block[it.field]
      } else if policy.attempts > 0 || policy.unlimited {
        if policy.delay < "5s" && policy.delay >= "1s" && versions.before(short_delays) {
          let it = blame(["delay"])
          fail versions.needs(short_delays, "is less than \"5s\"", "make it \"5s\" or more")
          at it.block.delay
        }
        if !(policy.delay_function in types.delay_functions) {
          let it = blame(["delay_function"])
          fail invalid_reschedule("must say how the wait grows where attempts are allowed")
          at it.block.delay_function
        } else if policy.delay < "1s" {
          let it = blame(["delay"])
          let least = if versions.before(short_delays) then "\"5s\"" else "\"1s\""
          fail invalid_reschedule(too_short(least, policy.delay)) at it.block.delay
        } else if grows && policy.max_delay < policy.delay {
          let it = blame(["max_delay", "delay", "delay_function"])
          fail invalid_reschedule(
            "makes `delay`, \"\(policy.delay)\", start above `max_delay`, " +
            "which is \"\(policy.max_delay)\"",
            help = "set `max_delay` to the longest that the wait may grow to"
          ) at it.block[it.field]
        } else if !policy.unlimited && policy.interval < "15s" {
          let it = blame(["interval"])
          fail invalid_reschedule(
            too_short("\"15s\" where attempts are counted", policy.interval),
            help = "set it to the time over which to count them, such as \"1h\""
          ) at it.block.interval
        } else if !policy.unlimited {
          let interval = durations.seconds(policy.interval)
          let needed = seconds_needed(
            policy.delay_function,
            lists.min([policy.attempts, 100_000_000]),
            durations.seconds(policy.delay),
            durations.seconds(policy.max_delay)
          )
          let it = blame(["attempts", "interval", "delay", "delay_function", "max_delay"])
          let enough = durations.scale_duration("1s", lists.min([needed, longest]))
          assert needed < interval || needed == interval && policy.delay_function != "exponential"
          else invalid_reschedule(
            "leaves no room for \(policy.attempts) attempts in \"\(policy.interval)\", " +
            "with \(policy.delay_function) delays from \"\(policy.delay)\"",
            help = "make `interval` longer than \"\(enough)\", or lower `attempts` or `delay`"
          ) at it.block[it.field]
        }
      }
    }
  }
}
