# What Nomad's scheduler does about a change.
#
# A path runs from the job, without the names of blocks, and stands for all below it. The last rule
# that fits a change decides, and with none the change is made in place. `received`, in
# `settled.jl`, has the cases that a path cannot tell. Nomad's side of this is `tasksUpdated` in
# its scheduler, and `validateJobUpdate` in its server.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"

let rules = fn(outcome, within, fields) => [
  for field in fields => {
    path = within + strings.split(field, ".")
    effect = outcome
    # If set, one side must have this value.
    value ?= null
    # If set, the change must be that the block at this path comes or goes.
    block ?= null
    on_removal ?= false
  }
]

let only = fn(condition, all) => [for rule in all => rule & condition]

let group = ["group"]
let task = ["group", "task"]
let service = ["group", "service"]
let connect = service + ["connect"]

let of_networks = fn(within) => lists.flat_map(["network", "networks"], fn(name) =>
  rules("restart", within, [name]) +
  rules("in_place", within + [name], ["cidr", "ip", "port.ignore_collision"])
)

# Only the namespace is compared with a block that is not there. A partition adds a constraint.
let of_consul = fn(within) =>
  rules("restart", within, ["consul"]) + only({ block = within + ["consul"] }, lists.flatten([
    rules("in_place", within, ["consul"])
    rules("restart", within, ["consul.namespace"])
    rules("may_restart", within, ["consul.partition"])
  ]))

# A proxy is a task, which comes or goes with its block. A native service has none.
let unless_native = rules("in_place", service, ["connect", "received"]) +
  rules("restart", connect, ["sidecar_service", "gateway"])

effects = lists.flatten([
  rules("refused", [], ["type"])
  only({ block = ["periodic"] }, rules("refused", [], ["periodic"]))
  only({ block = ["parameterized"] }, rules("refused", [], ["parameterized"]))

  # An allocation stays if its node still suits the job. Affinities and spreads move none.
  rules("may_restart", [], [
    "datacenters", "constraints", "group.constraints", "group.task.constraints"
  ])
  rules("restart", [], ["node_pool"])
  only({ value = "all" }, rules("may_restart", [], ["node_pool"]))

  rules("restart", group, ["ephemeral_disk", "volume", "restart.render_templates"])
  of_consul(group)
  of_networks(group)

  rules("restart", service, ["connect", "received", "check.received"])
  # Consul passes these on to a proxy that is running.
  rules("in_place", connect + ["sidecar_service"], [
    "tags", "meta", "proxy", "disable_default_tcp_check"
  ])
  only({ block = service }, unless_native)
  # The scheduler passes over a service that no longer has `connect`.
  only({ block = connect, on_removal = true }, unless_native)
  only({ on_removal = true }, rules("in_place", service, ["received.port", "received.cluster"]))

  only({ block = task }, rules("restart", group, ["task"]))
  rules("restart", task, [
    "driver", "user", "config", "env", "artifact", "vault", "secret", "template"
    "csi_plugin", "volume_mount", "resources", "identity", "logs.disabled"
    "restart.render_templates", "received"
  ])
  of_consul(task)
  rules("in_place", task, ["resources.iops"])
  # A server before 1.10 restarts for this, and a later one does not keep it.
  rules("may_restart", task, ["vault.policies"])
  of_networks(task + ["resources"])
])

## A change to one of these in a group is not repeated for each task that inherits it.
inherited = ["restart"]

## Only older servers keep these, so it is no change that a job from a server lacks one.
retired = [
  ["max_client_disconnect"]
  ["stop_after_client_disconnect"]
  ["prevent_reschedule_on_lost"]
  ["vault", "policies"]
]
