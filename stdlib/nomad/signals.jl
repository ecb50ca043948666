# The signals that a node can send to a task. The server takes any name, and then finds no node that
# has it, or the node fails the task.

let lists = import "../std/lists.jl"
let strings = import "../std/strings.jl"
let rules = import "rules.jl"

## `change_mode` is "signal", but no `change_signal` says which one to send. Nomad refuses the job.
##   both in a task: identity.api = { aud = ["api"], ttl = "1h", file = true, change_mode = "signal" }
##   right: identity.api.change_signal = "SIGHUP"
let missing_signal = rule("missing-signal", "error")

## A signal's name is not one that Nomad can send. The server takes the job, and then finds no node
## that has the signal, or the node fails the task.
##   wrong in a task: kill_signal = "TERM"
##   right: kill_signal = "SIGTERM"
let unknown_signal = rule("unknown-signal", "late")

# consul-template's table for Unix, which a node offers as `os.signals`. It lacks SIGCHLD and SIGURG.
let names = [
  "SIGABRT", "SIGALRM", "SIGBUS", "SIGCONT", "SIGFPE", "SIGHUP", "SIGILL", "SIGINT", "SIGIO"
  "SIGIOT", "SIGKILL", "SIGNULL", "SIGPIPE", "SIGPROF", "SIGQUIT", "SIGSEGV", "SIGSTOP", "SIGSYS"
  "SIGTERM", "SIGTRAP", "SIGTSTP", "SIGTTIN", "SIGTTOU", "SIGUSR1", "SIGUSR2", "SIGWINCH"
  "SIGXCPU", "SIGXFSZ"
]

let is_known = fn(name) => name == "" || name in names

let nearest = fn(name) =>
  lists.find([name, "SIG\(name)"], fn(guess) => guess in names) ?? strings.nearest(name, names)

## Whether a `kill_signal` will do. Nomad takes it as it is written.
can_kill = fn(name) => name == null || is_known(name) || rules.is_interpolated(name)

## Whether a `change_signal` will do. Nomad puts it in upper case.
can_notify = fn(name) =>
  name == null || is_known(strings.upper(name)) || rules.is_interpolated(name)

## The message for a name that will not do.
unknown = fn(name) => unknown_signal(
  "must be a signal that Nomad can send, but it is \"\(name)\"",
  help = rules.did_you_mean(nearest(strings.upper(name)))
    ?? "the usual ones are \"SIGHUP\", \"SIGINT\", \"SIGQUIT\", \"SIGTERM\" and \"SIGUSR1\"",
  fix = nearest(strings.upper(name))
)

## The message for a `change_signal` that is missing.
required = missing_signal(
  "must name a signal where `change_mode` is \"signal\"",
  help = "write `change_signal = \"SIGHUP\"`, or whichever the task reloads on",
  fix = "SIGHUP"
)
