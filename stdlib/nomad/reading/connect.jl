# What the server adds to a group for Consul Connect: tasks, ports, exposed paths and the addresses
# that a gateway binds.

let durations = import "../../std/durations.jl"
let encodings = import "../../std/encodings.jl"
let lists = import "../../std/lists.jl"
let numbers = import "../../std/numbers.jl"
let strings = import "../../std/strings.jl"
let is_isolated = (import "../services.jl").is_isolated
let constraints = import "constraints.jl"
let edits = import "edits.jl"

# "proxy", or the kind of gateway. Null for a service that gets no task.
let role_of = fn(service) =>
  if service.connect?.sidecar_service != null then "proxy"
  else lists.find(
    ["ingress", "terminating", "mesh"],
    fn(role) => service.connect?.gateway != null && service.connect.gateway[role] != null
  )

let label_of = fn(service) => "connect-\(role_of(service))-\(service.name)"
let kind_of = fn(service) => "connect-\(role_of(service)):\(service.name)"

# Tasks.

let envoy_config = fn(group, service) => {
  image = "${meta.connect.\(if role_of(service) == "proxy" then "sidecar" else "gateway")_image}"
  args = [
    "-c", "${NOMAD_SECRETS_DIR}/envoy_bootstrap.json", "-l", "${meta.connect.log_level}"
    "--concurrency", "${meta.connect.proxy_concurrency}", "--disable-hot-restart"
  ]
  if role_of(service) != "proxy" && group.network.mode == "host" { network_mode = "host" }
}

let guess_driver = fn(drivers) =>
  if "podman" in drivers && !("docker" in drivers) then "podman" else "docker"

let has_custom_tls = fn(tls) =>
  tls != null && lists.intersection(tls.written, ["tls_min_version", "tls_max_version", "cipher_suites"]) != []

let set_by_connect = [
  "name", "kind", "driver", "config", "resources", "logs", "lifecycle", "constraints", "restart"
  "identity", "shutdown_delay"
]

let settings_of = fn(task) => [task.shutdown_delay, task.logs.max_files, task.logs.max_file_size]

let restart_of = fn(owner) =>
  [for name in ["attempts", "interval", "delay", "mode", "render_templates"] => owner.restart[name]]

# Whether a task is the one that the server makes for a service. Whatever `sidecar_task` sets is
# copied into it on every submission, so only the rest can differ.
let is_made_for = fn(task, group, service) => (
  let own = service.connect.sidecar_task,
  let role = role_of(service),
  let guess = guess_driver([for other in group.task => if other.handle < task.handle => other.driver]),
  let base = if (own?.driver ?? guess) == guess then envoy_config(group, service) else {},
  let cluster = if service.cluster != "default" then service.cluster else group.consul?.cluster ?? "default",
  let cpu = own?.resources?.cpu ?? 0,
  let identities = [for i in task.identity => if i.written != ["name", "aud"] || i.name != "default" => i],
  task.kind == kind_of(service)
  && task.name == (own?.name ?? label_of(service))
  && task.driver == (own?.driver ?? guess)
  && lists.difference(task.written, set_by_connect + (own?.written ?? [])) == []
  && lists.all(keys(base), fn(key) => key in keys(task.config))
  && lists.all(keys(task.config), fn(key) =>
    key in keys(own?.config ?? {}) || key in keys(base) && base[key] == task.config[key]
  )
  && task.resources.cpu == (if cpu == 0 then 250 else cpu)
  && task.resources.memory == (own?.resources?.memory ?? 128)
  && (task.resources.cores ?? 0) == (own?.resources?.cores ?? 0)
  && lists.difference(task.resources.written, ["cpu", "cores", "memory"] + (own?.resources?.written ?? [])) == []
  && settings_of(task) == (if own == null then ["5s", 2, 2] else settings_of(own))
  && !task.logs.disabled
  && [task.lifecycle?.hook, task.lifecycle?.sidecar] == (if role == "proxy" then ["prestart", true] else [null, null])
  && task.restart != null && restart_of(task) == restart_of(group)
  && (own != null || identities == [])
  && constraints.are_connects(task, cluster, has_custom_tls(service.connect.gateway?.ingress?.tls))
)

# The server moves a `sidecar_task`'s default identity to the task that it makes.
let restore_identity = fn(task, service) => edits.each(task.identity, fn(identity) =>
  edits.when(identity.from == "Identity", edits.adopt(service.connect.sidecar_task, "identity", identity))
)

let tasks = fn(group, services) => (
  let made = edits.appended(group.task, [
    for service in services => {
      is = fn(task) => is_made_for(task, group, service)
      unless = fn(task) => task.kind == kind_of(service)
    }
  ]),
  edits.drop(made) + edits.each(made, fn(task) =>
    restore_identity(task, lists.find(services, fn(service) => kind_of(service) == task.kind))
  )
)

let native = fn(group, service) => edits.when(service.connect?.native == true, edits.all([
  edits.each(group.task, fn(task) => edits.when(
    task.name == service.task,
    edits.forget_equal(task, { kind = "connect-native:\(service.name)" })
  ))
  edits.when(len(group.task) == 1 && service.check == [], edits.forget(service, ["task"]))
]))

# Exposed checks.

let exposed_checks = fn(service) => [
  for check in service.check =>
    if role_of(service) == "proxy" && check.expose && strings.starts_with(check.path ?? "", "/")
      && strings.lower(check.type ?? "") in ["http", "grpc"] => check
]

let as_go_prints = fn(length) => (
  let s = durations.seconds(length ?? "0s"),
  let hours = if s >= 3600 then "\(numbers.floor(s / 3600))h" else "",
  let minutes = if s >= 60 then "\(numbers.floor(s / 60) % 60)m" else "",
  "\(hours)\(minutes)\(s - 60 * numbers.floor(s / 60))s"
)

# A check that names no port gets one that is named after its hash. Rarer fields go into that too:
# with those this does not match, and the port stays.
let has_invented_port = fn(service, check) => (
  let index = lists.find_index(service.check, fn(other) => other.handle == check.handle),
  let hashed = [
    "\(service.name)_\(index)", check.name, check.type, check.path, check.protocol
    as_go_prints(check.interval), as_go_prints(check.timeout), check.method, check.body
    check.on_update, check.notes, check.address_mode, check.grpc_service
  ],
  let hash = encodings.sha1(strings.join([for part in hashed => part ?? ""])),
  check.port == "svc_\(service.name)_ck_\(strings.substring(hash, 0, 6))"
)

let exposed_paths = fn(group, service) => (
  let proxy = service.connect.sidecar_service.proxy,
  let static = lists.find(group.network.port, fn(port) => port.name == service.port)?.static,
  let local_port = static ?? numbers.parse_int(service.port ?? ""),
  let is_for = fn(check) => fn(p) =>
    [p.path, p.protocol, p.local_path_port, p.listener_port] ==
    [check.path, check.protocol, local_port, check.port],
  let additions = [for check in exposed_checks(service) => { is = is_for(check), unless = is }],
  edits.when(additions != [], edits.all([
    edits.drop(edits.appended(proxy?.expose?.path ?? [], additions))
    edits.prune(proxy?.expose)
    edits.prune(proxy)
  ]))
)

# Ports.

let port_of = fn(service) =>
  if role_of(service) == "proxy" then service.connect.sidecar_service.port ?? label_of(service)
  else if role_of(service) == "mesh" then "\(label_of(service))-lan"
  else if role_of(service) == "terminating" && service.port == label_of(service) then service.port
  else null

let ports = fn(group, services) => (
  let checks = [
    for service in services => for check in exposed_checks(service) =>
      if has_invented_port(service, check) => check
  ],
  let labels = [for s in services => if port_of(s) != null => port_of(s)] + [for c in checks => c.port],
  let made = edits.appended([for port in group.network.port => if port.from == "DynamicPorts" => port], [
    for label in labels => {
      is = fn(port) => port.name == label && port.written == ["name", "to"] && port.to == -1
      unless = fn(port) => port.name == label
    }
  ]),
  let terminating = [for service in services => if role_of(service) == "terminating" => service],
  edits.drop(made) + edits.each(checks + terminating, fn(user) =>
    edits.when(lists.any(made, fn(port) => port.name == user.port), edits.forget(user, ["port"]))
  )
)

# Gateways.

let bound_ports = fn(gateway) =>
  if gateway.terminating != null then { default = -1 }
  else if gateway.mesh != null then { wan = -1, lan = -1 }
  else { for l in gateway.ingress.listener { for s in l.service { "\(s.name)" ?= l.port } } }

let gateway_proxy = fn(group, gateway) => (
  let proxy = gateway.proxy,
  let addresses = proxy.envoy_gateway_bind_addresses,
  let is_made = is_isolated(group.network.mode ?? "")
    && proxy.envoy_gateway_no_default_bind
    && !proxy.envoy_gateway_bind_tagged_addresses
    && lists.all(addresses, fn(bind) => bind.address == "0.0.0.0")
    && { for bind in addresses { "\(bind.name)" = bind.port } } == bound_ports(gateway),
  edits.when(proxy != null, edits.all([
    edits.when(is_made, edits.drop(addresses) + edits.forget(proxy, ["envoy_gateway_no_default_bind"]))
    edits.prune(proxy)
  ]))
)

let with_tasks = fn(group) => [for s in group.service => if s.name != null && role_of(s) != null => s]

## Drops what the server would add to the group again.
injected = fn(group) => edits.when(group.network != null, edits.all([
  tasks(group, with_tasks(group))
  ports(group, with_tasks(group))
  edits.each(group.service, fn(service) => native(group, service))
  edits.each(with_tasks(group), fn(service) =>
    if role_of(service) == "proxy" then exposed_paths(group, service)
    else gateway_proxy(group, service.connect.gateway)
  )
]))
