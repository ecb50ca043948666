# The changes whose effect depends on more than which field changes. The fields' notes decide the
# rest: see `../api.jl`.
#
# A path runs from the job, without the names of blocks, and stands for all below it. The last rule
# that fits a change decides. A test checks each path against the schema.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"

let rules = fn(outcome, within, fields) => [
  for field in fields => {
    path = within + strings.split(field, ".")
    effect = outcome
    # If set, the old or the new value must be this one.
    from ?= null
    to ?= null
    # If set, the change must be that the block at this path is added or removed.
    block ?= null
    on_removal ?= false
  }
]
let only = fn(condition, all) => [for rule in all => rule & condition]

let task = ["group", "task"]
let service = ["group", "service"]
let connect = service + ["connect"]

# Where one version has no `consul` block, the scheduler compares only the namespace. A partition
# still adds a constraint.
let without_consul = fn(within) => only(
  { block = within + ["consul"] },
  rules("in_place", within, ["consul.cluster"]) + rules("may_restart", within, ["consul.partition"])
)

# A proxy is a task, which is added or removed with its block. A native service has no proxy.
let unless_native = rules("in_place", service, ["connect", "received"]) +
  rules("restart", connect, ["sidecar_service", "gateway"])

lists.flatten([
  # Every node is in the pool `all`.
  only({ from = "all" }, rules("may_restart", [], ["node_pool"]))
  only({ to = "all" }, rules("in_place", [], ["node_pool"]))

  without_consul(["group"])
  without_consul(task)

  # The scheduler compares only the services that are in both versions, and have `connect` in the new.
  only({ block = service }, unless_native)
  only({ block = connect, on_removal = true }, unless_native)
  only({ on_removal = true }, rules("in_place", service, ["received.port", "received.cluster"]))

  # A server before 1.10 restarts for this, and a later one does not keep it.
  rules("may_restart", task, ["vault.policies"])
])
