let api = import "../api.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"
let types = import "../types.jl"
let versions = import "../versions.jl"
let Check = import "check.jl"
let CheckRestart = import "check_restart.jl"
let Connect = import "connect.jl"
let Identity = import "identity.jl"

let Weights = {
  ## The instance's share of DNS answers while its checks pass.
  passing: Int & late(>= 0) ?= 1
  ## The instance's share of DNS answers while a check gives a warning.
  warning: Int & late(>= 0) ?= 1
}

let kinds = ["api-gateway", "ingress-gateway", "mesh-gateway", "terminating-gateway"]

{
  ## The name to register. The service's key by default; with null, Nomad joins the names of the
  ## job, the group and the task.
  name: String?
  ## Who keeps the registration.
  provider: "consul" | "nomad" | "" ?= "consul"
  ## The port to advertise. A number will do in a group, and with `address_mode = "driver"`.
  port: types.PortLabel? & api.key("PortLabel") & api.names_port
  ## An address to advertise instead of the one that Nomad would choose.
  address: String?
  ## Whose address to advertise: the node's, the group's own (`alloc`), or the driver's.
  address_mode: "auto" | "host" | "driver" | "alloc" | "alloc_ipv6" | "" ?= "auto"
  ## Further addresses for Consul to advertise, by tag.
  tagged_addresses: types.Pairs
  ## Tags to register.
  tags: List(String) & api.unordered
  ## The tags to register instead while the allocation is a canary.
  canary_tags: List(String) & api.unordered
  ## Whether others may change the tags in Consul without Nomad putting them back.
  enable_tag_override: Bool ?= false
  ## Notes to register in Consul.
  meta: types.Pairs
  ## The notes to register instead while the allocation is a canary.
  canary_meta: types.Pairs
  ## How Consul weighs this instance against the others.
  weights: Weights? & api.since("1.9.2")
  ## Health checks, by name.
  check: Map(Check) & api.key("Checks")
  ## Restarts the task when a check keeps failing. A check's own block adds to it.
  check_restart: CheckRestart?
  ## How the checks count towards a deployment's health, unless a check says otherwise.
  on_update: "require_healthy" | "ignore_warnings" | "ignore" | "" ?= "require_healthy"
  ## Joins the service to Consul's service mesh.
  connect: Connect? & api.restarts_if_added
  ## The task behind a group's service, for script checks and native Connect.
  task: String? & api.key("TaskName")
  ## The token with which the service registers in Consul.
  identity: late(Identity)?
  ## The Consul cluster to register in. Any other than `default` needs Nomad Enterprise.
  cluster: String ?= "default"
  ## The kind of gateway that Consul should take the service for.
  kind: (String & late(one_of(kinds) | ""))? & api.since("1.10.3")

  check.[key].name ?= key

  assert !rules.is_set(kind) || provider == "nomad" || kind in kinds
  else services.invalid_service(rules.unknown("a kind of gateway", kind, kinds, null)) at kind

  # The job checks a name that Nomad has yet to complete.
  if rules.is_final(name) {
    assert services.is_valid_name(name) else services.invalid_name(name) at name
  }

  assert !rules.is_set(address) || address_mode == "auto" || address_mode == ""
  else services.invalid_service(
    "must be \"auto\" where `address` is set, but it is \"\(address_mode)\"",
    fix = "auto"
  ) at address_mode

  assert address_mode != "alloc_ipv6" || services.has_ipv6_mode
  else services.needs_ipv6_mode at address_mode

  if connect != null {
    assert provider != "nomad" else services.consul_only("works") at connect
    assert !connect.native || rules.is_set(port) || versions.before("1.9.2")
    else services.invalid_service_port("is required for a native service") at port
    assert connect.gateway?.mesh == null || rules.is_set(port)
    else services.invalid_service_port("is required for a mesh gateway") at port
  }
}
  & import "../rules/service_identity.jl"
  & import "../rules/service_checks.jl"
  & import "../rules/check_restarts.jl"
  & import "../rules/listeners.jl"
  & import "../rules/traefik.jl"
