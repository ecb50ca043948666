let api = import "../api.jl"
let paths = import "../paths.jl"
let rules = import "../rules.jl"
let signals = import "../signals.jl"
let types = import "../types.jl"
let amounts = import "../rules/amounts.jl"
let TaskIdentity = import "../rules/task_identity.jl"
let Identity = import "identity.jl"
let Logs = import "logs.jl"
let Resources = import "resources.jl"
let VolumeMount = import "volume_mount.jl"

# With this block, even an empty one, the proxy has a plain task's defaults and not its own.
{
  ## The task's name. Left out, Nomad makes one from the service's.
  name: String?
  ## What runs the proxy. Left out, it is docker, or podman if the group uses only that.
  driver: String? & api.names_driver
  # The group gives this its schema, since the driver may depend on the group's tasks.
  ## Options that replace those that Nomad gives the driver.
  config: api.free_form & api.leading(["image", "command", "args"]) ?= {}
  ## The user to run as.
  user: String?
  ## Environment variables.
  env: types.Pairs
  ## Notes of your own, which the proxy gets as `NOMAD_META_…`.
  meta: types.Pairs
  ## The processor time and memory to set aside.
  resources: Resources & amounts.OfProxy
  ## How much of the proxy's output is kept.
  logs: late(Logs) & api.key("LogConfig")
  ## Where the group's volumes appear, by volume.
  volume_mount: Map(VolumeMount) & api.key("VolumeMounts") & api.keyed_by_volume & api.ordered
    & api.since("1.8.0")
  ## The tokens that prove who the proxy is, by name.
  identity: Map(Identity & TaskIdentity)
    & api.key("Identities")
    & api.unnamed_is("default")
    & api.ordered
    & api.since("1.11.1")
  ## The signal that asks the proxy to stop.
  kill_signal: String?
  ## How long the proxy has to stop before it is killed.
  kill_timeout: types.Delay & api.keeps_zero ?= "5s"
  ## How long to wait before asking the proxy to stop.
  shutdown_delay: types.Delay ?= "0s"

  volume_mount.[key].volume ?= key
  identity.[key].name ?= key

  assert name == null || name == "" || paths.can_name_task(name) else rules.invalid_task(
    "must be a name without slashes, other than \"alloc\", but it is \"\(name)\""
  ) at name
  assert signals.can_kill(kill_signal) else signals.unknown(kill_signal) at kill_signal
}
