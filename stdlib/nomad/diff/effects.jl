# What Nomad's scheduler does about a change.
#
# A path runs from the job, without the names of blocks, and stands for all below it. The last rule
# that fits a change decides, and with none the change is made in place. `received`, in
# `settled.jl`, has the cases that a path cannot tell.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"

# `only` asks that one side has this value, and `all` that the block itself comes or goes.
let rules = fn(outcome, within, fields, only ?= null, all ?= false) => [
  for field in fields =>
    { path = within + strings.split(field, "."), effect = outcome, value = only, whole = all }
]

let group = ["group"]
let task = ["group", "task"]
let connect = ["group", "service", "connect"]

let of_networks = fn(within) => lists.flat_map(["network", "networks"], fn(name) =>
  rules("restart", within, [name]) +
  rules("in_place", within + [name], ["cidr", "ip", "port.ignore_collision"])
)

effects = lists.flatten([
  rules("refused", [], ["type"])
  rules("refused", [], ["periodic", "parameterized"], null, true)

  # An allocation stays if its node still suits the job. Affinities and spreads move none.
  rules("may_restart", [], [
    "datacenters", "constraints", "group.constraints", "group.task.constraints"
  ])
  rules("restart", [], ["node_pool"])
  rules("may_restart", [], ["node_pool"], "all")

  rules("restart", group, ["ephemeral_disk", "volume", "consul", "restart.render_templates"])
  rules("in_place", group, ["consul"], null, true)
  of_networks(group)

  # Consul passes these on to a proxy that is running.
  rules("restart", [], ["group.service.connect"])
  rules("in_place", connect + ["sidecar_service"], [
    "tags", "meta", "proxy", "disable_default_tcp_check"
  ])

  rules("restart", group, ["task"], null, true)
  rules("restart", task, [
    "driver", "user", "config", "env", "artifact", "vault", "secret", "consul", "template"
    "csi_plugin", "volume_mount", "resources", "identity", "logs.disabled"
    "restart.render_templates"
  ])
  rules("in_place", task, ["consul"], null, true)
  rules("in_place", task, ["resources.iops"])
  of_networks(task + ["resources"])
])

## A change to one of these in a group is not repeated for each task that inherits it.
inherited = ["restart"]
