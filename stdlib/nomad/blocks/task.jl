let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let drivers = import "../drivers.jl"
let identities = import "../identities.jl"
let paths = import "../paths.jl"
let rules = import "../rules.jl"
let signals = import "../signals.jl"
let types = import "../types.jl"
let amounts = import "../rules/amounts.jl"
let TaskIdentity = import "../rules/task_identity.jl"
let Action = import "action.jl"
let Affinity = import "affinity.jl"
let Artifact = import "artifact.jl"
let Constraint = import "constraint.jl"
let Consul = import "consul.jl"
let CsiPlugin = import "csi_plugin.jl"
let Identity = import "identity.jl"
let Lifecycle = import "lifecycle.jl"
let Logs = import "logs.jl"
let Resources = import "resources.jl"
let Restart = import "restart.jl"
let Scaling = import "scaling.jl"
let Schedule = import "schedule.jl"
let SecretBlock = import "secret.jl"
let Service = import "service.jl"
let Template = import "template.jl"
let Vault = import "vault.jl"
let VolumeMount = import "volume_mount.jl"

## A task's scaling policy is for neither `cpu` nor `mem`, the only two things that can be scaled in
## a task.
##   wrong in a task: scaling.memory.max = 512
##   right: scaling.mem.max = 512
let unknown_scaling_policy = rule("unknown-scaling-policy", "late")

## A driver's name is close to that of a common one. Unless a node has a plugin of that very name,
## the job is never placed.
##   wrong in a group: task.log = { driver = "dokcer", config.image = "log:1.0" }
##   right: task.log = { driver = "docker", config.image = "log:1.0" }
let misspelled_driver = rule("misspelled-driver", "warn")

let DispatchPayload = {
  ## The file to write the payload to, within the task's `local/`.
  file: String?

  assert !paths.escapes(file, 2) else paths.escaping(file) at file
}

let Name =
  types.NonEmpty & satisfies("a name without slashes, other than \"alloc\"", paths.can_name_task)

# Plugins whose names are close to that of a known driver.
let lookalike_drivers = ["exec2", "ecs", "lxc", "jail"]

let meant_driver = fn(driver) =>
  if driver in drivers || driver in lookalike_drivers then null
  else strings.nearest(driver, keys(drivers))

# In both of these, `outer` is the task's group and its job.
let nearest_vault = fn(own, outer) => own ?? outer[0].vault ?? outer[1].vault
let all_secrets = fn(own, outer) =>
  if len(outer[0].secret) + len(outer[1].secret) == 0 then own
  else {
    for level, secrets in [own, outer[0].secret, outer[1].secret] {
      for key, secret in secrets { "\(level) \(key)" = secret }
    }
  }

{
  ## The task's name. Its key by default.
  name: Name? & api.required_in_json
  ## What runs the task: `docker`, `podman`, `exec`, `raw_exec`, `java`, `qemu` or another plugin.
  driver: types.NonEmpty & api.names_driver & api.restarts
  ## What to run and how, in the driver's own terms: see `jobc doc driver`.
  config: api.free_form & api.leading(["image", "command", "args"]) & api.restarts
  ## The user to run as.
  user: String? & api.restarts
  ## Environment variables.
  env: types.Pairs & api.block_or_attribute & api.restarts
  ## Notes of your own, which the task gets as `NOMAD_META_…`.
  meta: types.Pairs & api.block_or_attribute
  ## The processor time, memory and devices to set aside.
  resources: Resources & amounts.OfTask
  ## Runs the task before or after the group's main tasks.
  lifecycle: Lifecycle?
  ## Whether the group's other tasks stop when this one ends.
  leader: Bool ?= false
  ## What a node must be for the task to run on it.
  constraints: List(Constraint) & api.block("constraint") & api.may_restart
  ## Which nodes the task prefers.
  affinities: List(Affinity) & api.block("affinity")
  ## What the task offers to service discovery, by name.
  service: Map(Service) & api.key("Services")
  ## Files to render before the task starts, by destination.
  template: Map(Template) & api.key("Templates") & api.ordered & api.restarts
  ## Files to download before the task starts, by destination.
  artifact: Map(Artifact) & api.key("Artifacts") & api.ordered & api.restarts
  ## Where the group's volumes appear, by volume.
  volume_mount: Map(VolumeMount)
    & api.key("VolumeMounts")
    & api.keyed_by_volume
    & api.ordered
    & api.restarts
  ## How much of the task's output is kept.
  logs: Logs & api.key("LogConfig")
  ## How the task is restarted in place. Each field left out is the group's.
  restart: late(Restart)? & api.key("RestartPolicy") & api.falls_back
  ## The signal that asks the task to stop. Left out, the driver decides.
  kill_signal: String?
  ## How long the task has to stop before it is killed.
  kill_timeout: types.Delay ?= "5s"
  ## How long to wait between deregistering the task's services and asking it to stop.
  shutdown_delay: types.Delay ?= "0s"
  ## The tokens that prove who the task is, by name. The one for Nomad itself is `default`.
  identity: Map(Identity & TaskIdentity)
    & api.first("Identity", identities.is_default)
    & api.key("Identities")
    & api.unnamed_is("default")
    & api.ordered
    & api.restarts
  ## Access to Vault. Left out, it is the group's whole block, or else the job's.
  vault: Vault? & api.inherited(nearest_vault) & api.restarts
  ## Secrets to fetch, by name. The task gets its group's and its job's as well.
  secret: Map(SecretBlock)
    & api.key("Secrets")
    & api.inherited(all_secrets)
    & api.labelled
    & api.ordered
    & api.restarts
    & api.since("1.11.0")
  ## Which part of Consul the task uses.
  consul: Consul?
  ## Commands that an operator can run inside the task, by name.
  action: Map(Action) & api.key("Actions") & api.labelled
  ## Where a dispatched job's payload goes.
  dispatch_payload: DispatchPayload?
  ## Makes the task a storage plugin.
  csi_plugin: CsiPlugin? & api.key("CSIPluginConfig") & api.restarts
  ## Policies for sizing the task, under `cpu` and `mem`. Nomad Enterprise only.
  scaling: Map(late(Scaling)) & api.key("ScalingPolicies") & api.labelled
  ## The hours in which the task runs. Nomad Enterprise only.
  schedule: Schedule? & api.since("1.8.0")
  ## The task's part in Connect, such as `connect-proxy:SERVICE`. Nomad usually sets this itself.
  kind: String?
  ## Merged unchecked into the task's JSON, for fields that are newer than jobc.
  extra_json: { .. } & api.merged & api.not_in_hcl

  service.[key].name ?= key
  template.[key].destination ?= key
  artifact.[key].destination ?= key
  volume_mount.[key].volume ?= key
  identity.[key].name ?= key
  secret.[key].name ?= key
  action.[key].name ?= key
  scaling.[key].type ?= if key == "cpu" || key == "mem" then "vertical_\(key)" else null

  # The server passes `config` on unread, and the node refuses it when the task starts.
  # Each driver has a branch, since the type checker and the editor cannot follow `drivers[driver]`.
  if driver == "docker" {
    config: late(drivers.docker)
  } else if driver == "podman" {
    config: late(drivers.podman)
  } else if driver == "exec" {
    config: late(drivers.exec)
  } else if driver == "raw_exec" {
    config: late(drivers.raw_exec)
  } else if driver == "java" {
    config: late(drivers.java)
  } else if driver == "qemu" {
    config: late(drivers.qemu)
    assert resources.memory >= 128 && resources.memory <= 4_000_000
    else rules.invalid_driver_config(
      "must be from 128 to 4000000 for a virtual machine, but it is \(resources.memory)"
    ) at resources.memory
  } else {
    config: { .. }
  }

  if meant_driver(driver) != null {
    warn misspelled_driver(
      "is \"\(driver)\", so the task runs only on a node with a plugin of that name",
      help = rules.did_you_mean(meant_driver(driver)),
      fix = meant_driver(driver)
    ) at driver
  }

  assert signals.can_kill(kill_signal) else signals.unknown(kill_signal) at kill_signal

  for policy in scaling {
    assert policy.type in ["vertical_cpu", "vertical_mem"]
    else unknown_scaling_policy("must be `scaling.cpu` or `scaling.mem` in a task") at policy
  }
}
  & import "../rules/task_services.jl"
  & import "../rules/task_parts.jl"
