# The constraints that the server appends for the features that a group uses, in its order.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let edits = import "edits.jl"

let parts = fn(constraint) => [constraint.attribute, constraint.operator, constraint.value]

let always = fn(name, operator, value) => {
  is = fn(other) => parts(other) == ["${attr.\(name)}", operator, value]
  unless = fn(other) => false
}

let unless_there = fn(name, operator, value) => {
  is = always(name, operator, value).is
  unless = is
}

let unless_constrained = fn(name, operator, value) => {
  is = always(name, operator, value).is
  unless = fn(other) => other.attribute == "${attr.\(name)}"
}

let in_cluster = fn(product, cluster, name) =>
  if cluster == "default" then "\(product).\(name)" else "\(product).\(cluster).\(name)"

let partition = fn(consul) => [
  if consul?.partition != null =>
    always(in_cluster("consul", consul.cluster, "partition"), "=", consul.partition)
]

let consul_version = fn(cluster) =>
  unless_constrained(in_cluster("consul", cluster, "version"), "semver", ">= 1.8.0")

let consul_versions = fn(services) =>
  [for service in services => if service.provider == "consul" => consul_version(service.cluster)]

let vault_version = fn(vault) => unless_constrained(
  in_cluster("vault", vault.cluster, "version"),
  "semver",
  if vault.cluster == "default" then ">= 0.6.1" else ">= 1.11.0"
)

let cni_plugin = fn(name, version) =>
  unless_constrained("plugins.cni.version.\(name)", "semver", ">= \(version)")

let providers_of = fn(group) =>
  lists.unique([for task in group.task => for secret in task.secret => secret.provider])

# Every group gets the providers of all groups, taken in no fixed order. So if groups differ in
# theirs, the constraints are left as they are.
let secret_providers = fn(job) => (
  let used = lists.unique([for g in job.group => if providers_of(g) != [] => providers_of(g)]),
  if len(used) == 1 then used[0] else []
)

let signals_of = fn(group) => lists.sort(lists.unique([
  for task in group.task => for signal in lists.flatten([
    [task.kill_signal]
    [for b in [task.vault] + task.template => if b?.change_mode == "signal" => b.change_signal]
  ]) => if signal != null => signal
]))

let of_group = fn(job, group) => (
  let services = group.service + [for task in group.task => for s in task.service => s],
  let native = [for service in services => if service.provider == "nomad" => service],
  let signals = signals_of(group),
  let any_task = fn(test) => lists.any(group.task, test),
  let by_name = lists.sort(group.task, fn(task) => task.name ?? ""),
  let has_identity =
    lists.any(services, fn(service) => service.identity != null)
    || any_task(fn(task) => lists.any(task.identity, fn(i) => i.from == "Identities")),
  let is_transparent = fn(s) => s.connect?.sidecar_service?.proxy?.transparent_proxy != null,
  lists.flatten([
    partition(group.consul)
    [for task in by_name => if task.vault != null => vault_version(task.vault)]
    [
      for provider in secret_providers(job) =>
        unless_constrained("plugins.secrets.\(provider).version", "is_set", null)
    ]
    edits.when(any_task(fn(task) => (task.resources.numa?.affinity ?? "none") != "none"), [
      unless_there("nomad.version", "semver", ">= 1.6.3-dev")
      unless_there("kernel.name", "=", "linux")
    ])
    [if signals != [] => unless_there("os.signals", "set_contains", strings.join(signals, ","))]
    [if native != [] => unless_there("nomad.service_discovery", "=", "true")]
    [
      if lists.any(native, fn(service) => service.check != []) =>
        unless_there("nomad.version", "semver", ">= 1.4.0")
    ]
    consul_versions(group.service)
    edits.when(lists.any([group.network] + group.networks, fn(n) => n?.mode == "bridge"), [
      for name in ["bridge", "firewall", "host-local", "loopback", "portmap"] =>
        cni_plugin(name, "0.4.0")
    ])
    [if lists.any(group.service, is_transparent) => cni_plugin("consul-cni", "1.4.2")]
    [
      if lists.any(group.service, is_transparent) || any_task(fn(task) => task.schedule != null) =>
        unless_constrained("nomad.version", "semver", ">= 1.8.0-dev")
    ]
    [if has_identity => always("nomad.version", "semver", ">= 1.7.0-a")]
  ])
)

## Whether a task's constraints are just those that Connect gives its own.
are_connects = fn(task, cluster, has_custom_tls) => lists.map(task.constraints, parts) == [
  ["${attr.\(in_cluster("consul", cluster, "version"))}", "semver", ">= 1.8.0"]
  ["${attr.\(in_cluster("consul", cluster, "grpc"))}", ">", "0"]
  if has_custom_tls =>
    ["${attr.\(in_cluster("consul", cluster, "version"))}", "semver", ">= 1.11.2"]
]

## Drops the constraints of a group and its tasks that the server would append again.
implied = fn(job, group) => edits.all([
  edits.drop(edits.appended(group.constraints, of_group(job, group)))
  edits.each(group.task, fn(task) => edits.drop(
    edits.appended(task.constraints, partition(task.consul) + consul_versions(task.service))
  ))
])
