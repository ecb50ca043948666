let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"
let proxy_config = import "../rules/proxy_config.jl"
let Affinity = import "affinity.jl"
let Constraint = import "constraint.jl"
let Consul = import "consul.jl"
let Disconnect = import "disconnect.jl"
let EphemeralDisk = import "ephemeral_disk.jl"
let Migrate = import "migrate.jl"
let Network = import "network.jl"
let Reschedule = import "reschedule.jl"
let Restart = import "restart.jl"
let Scaling = import "scaling.jl"
let SecretBlock = import "secret.jl"
let Service = import "service.jl"
let Spread = import "spread.jl"
let Task = import "task.jl"
let Update = import "update.jl"
let Vault = import "vault.jl"
let Volume = import "volume.jl"

{
  ## The group's name. Its key by default.
  name: types.Name? & api.required_in_json
  ## How many copies run. Under `scaling` there is no default, and Nomad starts with the minimum.
  count: Nat? & api.keeps_zero ?= if scaling == null then 1 else null
  ## Notes of your own, which the group's tasks get as `NOMAD_META_…`.
  meta: types.Pairs & api.block_or_attribute
  ## What a node must be for the group to run on it.
  constraints: List(Constraint) & api.block("constraint") & api.may_restart
  ## Which nodes the group prefers.
  affinities: List(Affinity) & api.block("affinity")
  ## How the copies are spread over the nodes.
  spreads: List(Spread) & api.block("spread")
  ## The network that the tasks share, and its ports.
  network: Network? & api.listed("Networks") & api.restarts_if_added
  ## Any networks after the first.
  networks: List(Network)
    & api.key("Networks")
    & api.block("network")
    & api.ordered
    & api.restarts_if_added
  ## What the group offers to service discovery, by name.
  service: Map(Service) & api.key("Services")
  ## The storage that tasks may mount, by name.
  volume: Map(Volume) & api.by_name("Volumes") & api.labelled & api.restarts
  ## The scratch space that the tasks share, which holds their logs too.
  ephemeral_disk: EphemeralDisk & api.restarts
  ## How failed tasks are restarted in place. The job's type decides `attempts` and `interval`.
  restart: Restart & api.key("RestartPolicy")
  ## How failed allocations move to another node. Each field left out is the job's.
  reschedule: Reschedule? & api.key("ReschedulePolicy")
  ## How new versions roll out. Each field left out is the job's.
  update: Update?
  ## How allocations leave a draining node. Each field left out is the job's.
  migrate: Migrate?
  ## What happens when a node loses touch with the servers.
  disconnect: Disconnect? & api.since("1.8.0")
  ## The limits on `count`, and a policy for the autoscaler.
  scaling: (Scaling & { type ?= "horizontal" })?
  ## How long to wait between deregistering the group's services and stopping its tasks.
  shutdown_delay: types.Delay? & api.keeps_zero
  ## How long an allocation of a batch job may run.
  max_run_duration: (Duration & > "0s")? & api.keeps_zero & api.since("2.0.3")
  ## Which part of Consul the group uses.
  consul: Consul?
  ## Access to Vault, for each task that has no such block of its own.
  vault: Vault? & api.handed_down
  ## Secrets that every task in the group gets, by name.
  secret: Map(SecretBlock) & api.handed_down & api.labelled & api.since("1.11.0")
  ## The programs to run, by name.
  task: Map(Task) & api.key("Tasks") & api.labelled & api.restarts_if_added
  ## How long the servers wait for a node that has lost touch.
  max_client_disconnect: Duration? & api.until("1.10.0", "disconnect.lost_after")
  ## How long such a node waits before it stops the allocations itself.
  stop_after_client_disconnect: Duration? & api.until("1.10.0", "disconnect.stop_on_client_after")
  ## Whether the allocations of such a node go without replacements.
  prevent_reschedule_on_lost: Bool? & api.since("1.7.2") & api.until("1.10.0", "disconnect.replace")
  ## Merged unchecked into the group's JSON, for fields that are newer than jobc.
  extra_json: { .. } & api.merged & api.not_in_hcl

  service.[key].name ?= key
  service.[key].connect.sidecar_task.config: proxy_config(self, service[key].connect)
  volume.[key].name ?= key
  secret.[key].name ?= key
  task.[key].name ?= key
  restart = { delay ?= "15s", mode ?= "fail", render_templates ?= false }

  if scaling != null {
    assert scaling.max != null
    else rules.invalid_scaling("is required in a group's `scaling`") at scaling.max
    assert !rules.is_set(scaling.type) || scaling.type == "horizontal" else rules.invalid_scaling(
      "must be \"horizontal\" in a group, but it is \"\(scaling.type)\"",
      fix = "horizontal"
    ) at scaling.type
  }
}
  & import "../rules/group_services.jl"
  & import "../rules/group_connect.jl"
  & import "../rules/group.jl"
  & import "../rules/networks.jl"
  & import "../rules/task_networking.jl"
  & import "../rules/task_mounts.jl"
  & import "../rules/task_files.jl"
  & import "../rules/commands.jl"
