let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"
let types = import "../types.jl"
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

## A service or a check names a task that its group does not have. Nomad refuses the job.
let unknown_task = rule("unknown-task", "error")

## A `volume_mount` names a volume that its group does not declare. Nomad refuses the job.
let unknown_volume = rule("unknown-volume", "error")

## The services of one group use both Consul and Nomad as their provider. Nomad allows one provider
## in a group.
let mixed_service_providers = rule("mixed-service-providers", "error")

## A check of a group's service has `address_mode = "driver"`, but belongs to no task whose driver
## could give an address. Nomad's server takes the job, and the node cannot register the check.
let driver_address_in_group = rule("driver-address-in-group", "late")

let is_lower_case = fn(text) => text == strings.lower(text)

let has_dns = fn(network) =>
  network.dns != null && len(network.dns.servers + network.dns.searches + network.dns.options) > 0

let is_native = fn(task, connected) =>
  lists.any(connected, fn(s) => s.connect.native && (!rules.is_set(s.task) || s.task == task.name))

let driver_mode = "must not be \"driver\" in a group, which has no driver to ask"

let no_such_task = fn(name, known) =>
  unknown_task(rules.unknown("the name of a task in the group", name, known, null))

let no_such_volume = fn(name, known) => unknown_volume(
  rules.unknown(
    "the name of one of the group's volumes",
    name,
    known,
    "declare it in the group: " +
    "`volume.\(rules.as_key(name)) = { type = \"host\", source = \"\(name)\" }`"
  )
)

let numeric_port = fn(label) => services.invalid_service_port(
  "must be a port's label in a task, but it is the number \(label)",
  help = "declare a port with `to = \(label)` in the group, or set `address_mode = \"driver\"`"
)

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
  disconnect: Disconnect?
  ## The limits on `count`, and a policy for the autoscaler.
  scaling: (Scaling & { type ?= "horizontal" })?
  ## How long to wait between deregistering the group's services and stopping its tasks.
  shutdown_delay: types.Delay? & api.keeps_zero
  ## How long an allocation of a batch job may run. Needs Nomad 2.0.
  max_run_duration: (Duration & > "0s")? & api.keeps_zero
  ## Which part of Consul the group uses.
  consul: Consul?
  ## Access to Vault, for each task that has no such block of its own.
  vault: Vault? & api.handed_down
  ## Secrets that every task in the group gets, by name.
  secret: Map(SecretBlock) & api.handed_down & api.labelled
  ## The programs to run, by name.
  task: Map(Task) & api.key("Tasks") & api.labelled & api.restarts_if_added
  ## Nomad now ignores this: use `disconnect.lost_after`.
  max_client_disconnect: Duration? & api.retired
  ## Nomad now ignores this: use `disconnect.stop_on_client_after`.
  stop_after_client_disconnect: Duration? & api.retired
  ## Nomad now ignores this: use `disconnect.replace`.
  prevent_reschedule_on_lost: Bool? & api.retired
  ## Merged unchecked into the group's JSON, for fields that are newer than jobc.
  extra_json: { .. } & api.merged & api.not_in_hcl

  service.[key].name ?= key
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

  let all_networks = ports.networks_of(self)
  let labels = ports.labels(all_networks)
  let task_names = rules.names(task)
  let has_task = fn(wanted) => wanted in task_names || services.is_proxy_task(wanted, service)

  # The group's services. The server does not look at their ports, but the node does.

  for s in services.repeated(service) {
    assert false else services.repeated_message at s
  }

  for s in service {
    assert s.address_mode != "driver" else services.invalid_service(driver_mode) at s.address_mode
    assert ports.resolves(ports.label_of(s), labels, service)
    else ports.unknown_port_label(ports.undeclared(ports.label_of(s), labels)) at s.port

    if rules.is_set(s.task) {
      let is_used =
        s.connect?.native == true || lists.any(values(s.check), fn(c) => !rules.is_set(c.task))
      assert !is_used || has_task(s.task) else no_such_task(s.task, task_names) at s.task
    }

    for c in s.check {
      if c.port != null && services.needs_port(c) {
        assert ports.resolves(str(c.port), labels, service)
        else ports.unknown_port_label(ports.undeclared(str(c.port), labels)) at c.port
      }

      if rules.is_set(c.task) || rules.is_set(s.task) {
        assert !rules.is_set(c.task) || has_task(c.task)
        else no_such_task(c.task, task_names) at c.task
        assert c.address_mode != "driver" else services.invalid_check(driver_mode) at c.address_mode
      } else {
        assert c.type != "script" || s.provider == "nomad" || s.connect?.native == true
        else services.invalid_check(
          "is required for a script check in a group, to say where the script runs",
          help = "set `task` on the check or on its service"
        ) at c.task
        assert c.address_mode != "driver"
        else driver_address_in_group(driver_mode) at c.address_mode
      }
    }
  }

  let all_services = values(service) + [for t in task => for s in t.service => s]
  if len(all_services) > 1 {
    let provider = services.provider_of(all_services[0])
    for s in all_services {
      assert services.provider_of(s) == provider
      else mixed_service_providers("must be \"\(provider)\", as for the group's first service")
      at s.provider
    }
  }

  # Connect.

  let connected = [for s in service => if s.connect != null => s]
  if len(connected) > 0 {
    let mode = if len(all_networks) == 1 then all_networks[0].mode ?? "" else ""

    for s in connected {
      if s.connect.sidecar_service != null {
        assert services.is_isolated(mode) else services.invalid_connect(
          "needs the group to have one network, in mode \"bridge\" or \"cni/…\"",
          help = "write `network.mode = \"bridge\"` in the group"
        ) at s.connect.sidecar_service
        assert is_lower_case(rules.with_stand_ins(s.name ?? "", "")) else services.invalid_connect(
          "must be in lower case for a Connect sidecar, but it is \"\(s.name)\""
        ) at s.name

        assert !(s.connect.sidecar_service.port in ports.static_labels(all_networks))
        else services.invalid_connect(
          "must not be a static port's label, as Nomad adds a dynamic port with it",
          help = "leave it out, or name a port that has no `static`"
        ) at s.connect.sidecar_service.port

        let proxy = s.connect.sidecar_service.proxy
        for p in proxy?.expose?.path ?? {} {
          assert ports.resolves(p.listener_port ?? "", labels, service)
          else ports.unknown_port_label(ports.undeclared(p.listener_port, labels))
          at p.listener_port
        }

        let transparent = proxy?.transparent_proxy
        if transparent != null {
          assert len(connected) == 1 else services.invalid_connect(
            "needs its service to be the group's only one with `connect`"
          ) at transparent
          assert transparent.no_dns || !lists.any(all_networks, has_dns)
          else services.invalid_connect(
            "cannot use Consul's DNS while the group sets `network.dns`",
            help = "set `no_dns = true`, or remove `network.dns`"
          ) at transparent

          let static_labels = ports.static_labels(all_networks)
          for i, port in transparent.exclude_inbound_ports {
            assert ports.is_in_range(str(port)) || port in static_labels
            else services.invalid_connect(
              rules.unknown(
                "a port number, or the label of a static port", port, static_labels, null
              )
            ) at transparent.exclude_inbound_ports[i]
          }
        }

        for c in s.check {
          let has_port = rules.is_set(s.port) || rules.is_set(c.port)
          if c.expose && has_port && strings.starts_with(c.path ?? "", "/") {
            assert ports.is_number(ports.label_of(s)) || s.port in ports.static_labels(all_networks)
            else services.invalid_connect(
              "needs the service's `port` to be a number, or the label of a static port",
              help = "set the service's `port` to the number that the task listens on"
            ) at c.expose
          }
        }
      } else if s.connect.gateway != null {
        assert mode == "host" || services.is_isolated(mode) else services.invalid_gateway(
          "needs the group to have one network, in mode \"bridge\", \"host\" or \"cni/…\"",
          help = "write `network.mode = \"bridge\"` in the group"
        ) at s.connect.gateway
      } else if s.connect.native {
        assert rules.is_set(s.task) || len(task) == 1 && len(all_networks) > 0
        else services.invalid_connect(
          "is required for native Connect unless the group has one task and a network"
        ) at s.task
      }

      for m in s.connect.sidecar_task?.volume_mount ?? {} {
        assert m.volume == null || m.volume in rules.names(volume)
        else no_such_volume(m.volume, rules.names(volume)) at m.volume
      }
    }

    assert !lists.any(connected, services.has_sidecar) || is_lower_case(name ?? "")
    else services.invalid_connect(
      "must be in lower case for a group with a Connect sidecar, but it is \"\(name)\""
    ) at name

    for u in lists.duplicates(services.upstreams(connected), services.listener_of) {
      assert false else rules.duplicate_port(
        "must listen at an address of its own, but another upstream has this one",
        help = "give it another `local_bind_port`"
      ) at u[services.listener_field(u)]
    }
  }

  # What the tasks refer to.

  for t in task {
    for m in t.volume_mount {
      assert m.volume == null || m.volume in rules.names(volume)
      else no_such_volume(m.volume, rules.names(volume)) at m.volume
    }

    if len(t.service) > 0 {
      # A task's services see the first of the group's networks only.
      let first = [if len(all_networks) > 0 => all_networks[0]]
      let visible = ports.labels(first + ports.networks_of(t.resources))
      for s in t.service {
        for user in [s, for c in s.check => if services.needs_port(c) => c] {
          let label = ports.label_of(user)
          if ports.is_number(label) {
            assert user.address_mode == "driver" || label in visible
            else numeric_port(label) at user.port
          } else if label != "" {
            assert ports.exists(label, visible, service)
            else services.invalid_service_port(ports.undeclared(label, visible)) at user.port
          }
        }
      }
    }

    # Nomad overwrites the kind of a task that speaks Connect itself.
    if t.kind != null && strings.starts_with(t.kind, "connect-proxy:") && !is_native(t, connected) {
      let proxied = [for s in connected => if services.has_sidecar(s) => s]
      let wanted = strings.trim_prefix(t.kind, "connect-proxy:")
      assert lists.any(proxied, fn(s) => s.name == wanted || !rules.is_final(s.name))
      else services.invalid_connect(
        "must name one of the group's services with a sidecar, but names \"\(wanted)\""
      ) at t.kind
    }
  }
}
  & import "../rules/group.jl"
  & import "../rules/networks.jl"
