# Small things that need not be said in any job from JSON, and keys for blocks that have no name.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let edits = import "edits.jl"

let file_name = fn(url) => lists.last(strings.split(strings.split(url ?? "", "?")[0], "/"))

# Nomad picks a dynamic port's number, whatever possible one the JSON says.
let of_network = fn(network) => edits.each(
  network?.port ?? [],
  fn(port) => edits.when(
    port.from == "DynamicPorts" && (port.static ?? 0) <= 65535,
    edits.forget(port, ["static"])
  )
)

# Nomad asks nothing more of a mount with no volume, which it drops.
let of_mounts = fn(mounts) => edits.each(mounts, fn(mount) => edits.when(
  mount.volume == null && !("destination" in mount.written),
  edits.put(mount, "destination", "")
))

let of_service = fn(service, owner) => edits.all([
  edits.call(service, service.name ?? service.port ?? owner.name)
  edits.each(service.check, fn(check) => edits.all([
    edits.call(check, check.type)
    edits.forget_equal(check, { on_update = service.on_update })
    edits.when(
      check.task == service.task || owner.from == "Tasks",
      edits.forget(check, ["task"])
    )
  ]))
  edits.each(
    service.connect?.sidecar_service?.proxy?.upstreams ?? [],
    fn(upstream) => edits.prune(upstream.mesh_gateway)
  )
  edits.each(
    service.connect?.gateway?.ingress?.listener ?? [],
    fn(listener) => edits.call(listener, "\(listener.protocol)-\(listener.port ?? 0)")
  )
  of_resources(service.connect?.sidecar_task?.resources)
  of_mounts(service.connect?.sidecar_task?.volume_mount ?? [])
])

let of_resources = fn(resources) => edits.when(resources != null, edits.all([
  # No cores mean something only without `CPU`, whose default they take away.
  edits.when(resources.state?.CPU != null, edits.forget_equal(resources, { cores = 0 }))
  edits.when((resources.cores ?? 0) != 0, edits.all([
    edits.pin(resources, "cpu")
    edits.forget_equal(resources, { cpu = 0 })
  ]))
  edits.each([resources.network] + resources.networks, of_network)
]))

# The keys `cpu` and `mem` give the type.
let of_scaling = fn(policy, policies) => edits.when(
  policy.type in ["vertical_cpu", "vertical_mem"]
  && lists.count(policies, fn(other) => other.type == policy.type) == 1,
  edits.call(policy, strings.trim_prefix(policy.type, "vertical_")) + edits.forget(policy, ["type"])
)

let of_task = fn(task) => edits.all([
  of_resources(task.resources)
  of_mounts(task.volume_mount)
  edits.each(task.service, fn(service) => of_service(service, task))
  edits.each(task.scaling, fn(policy) => of_scaling(policy, task.scaling))
  edits.each(task.identity, fn(i) => edits.when(i.name == null, edits.put(i, "name", "default")))
  edits.each(task.template, fn(template) => edits.forget_equal(template, {
    change_signal = if template.change_mode == "signal" then "SIGHUP" else ""
  }))
  edits.each(task.artifact, fn(artifact) => edits.when(
    file_name(artifact.source) != "",
    edits.call(artifact, file_name(artifact.source))
  ))
])

of_group = fn(group) => edits.all([
  # Beside `scaling`, the count falls back on its minimum rather than on 1.
  edits.when((group.scaling?.min ?? 1) != 1, edits.pin(group, "count"))
  edits.each([group.network] + group.networks, of_network)
  edits.each(group.service, fn(service) => of_service(service, group))
  edits.each(group.task, of_task)
])
