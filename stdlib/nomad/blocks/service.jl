let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let identities = import "../identities.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"
let types = import "../types.jl"
let Check = import "check.jl"
let CheckRestart = import "check_restart.jl"
let Connect = import "connect.jl"
let Identity = import "identity.jl"

## A service with `provider = "nomad"` uses something that only Consul provides, such as Connect or
## a script check. Nomad refuses the job.
let needs_consul = rule("needs-consul", "error")

## A service's identity has `env = true`. No task gets that identity's token, so the field has no
## effect.
let ignored_identity_env = rule("ignored-identity-env", "warn")

let Weights = {
  ## The instance's share of DNS answers while its checks pass.
  passing: Int & late(>= 0) ?= 1
  ## The instance's share of DNS answers while a check gives a warning.
  warning: Int & late(>= 0) ?= 1
}

let kinds = ["api-gateway", "ingress-gateway", "mesh-gateway", "terminating-gateway"]

let http_methods = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "CONNECT", "OPTIONS", "TRACE"]

let streaks = ["success_before_passing", "failures_before_warning", "failures_before_critical"]

let consul_only = fn(clause) => needs_consul(
  "\(clause) only where the service's provider is Consul",
  help = "remove it, or set `provider = \"consul\"`"
)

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
  weights: Weights?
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
  kind: (String & late(one_of(kinds) | ""))?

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

  if identity != null {
    assert len(identity.aud) > 0 else rules.invalid_identity(
      "must name an audience in a service's identity",
      help = "Consul usually expects `aud = [\"consul.io\"]`"
    ) at identity.aud
    assert provider != "nomad" || rules.is_set(identity.name)
    else consul_only("can go without a `name`") at identity

    if len(identity.aud) > 1 {
      warn identities.identity_with_many_audiences(
        "has several audiences, each of which can use the token with the others"
      ) at identity.aud
    }
    if len(identity.aud) > 0 && (identity.ttl ?? "0s") <= "0s" {
      warn identities.never_expires at identity
    }
    if identity.env {
      warn ignored_identity_env(
        "has no effect in a service's identity, whose token no task gets"
      ) at identity.env
    }
  }

  if connect != null {
    assert provider != "nomad" else consul_only("works") at connect
    assert !connect.native || rules.is_set(port)
    else services.invalid_service_port("is required for a native service") at port
    assert connect.gateway?.mesh == null || rules.is_set(port)
    else services.invalid_service_port("is required for a mesh gateway") at port
  }

  for c in check {
    # Nomad gives a terminating gateway a port of its own.
    assert rules.is_set(port)
      || rules.is_set(c.port)
      || !services.needs_port(c)
      || connect?.gateway?.terminating != null
    else services.invalid_service_port(
      "is required for a check of type \"\(c.type)\", since its service has no port"
    ) at c.port

    if check_restart != null || c.check_restart != null {
      let owner = if rules.is_set(c.on_update) then c else self
      assert owner.on_update != "ignore"
      else services.invalid_check_restart("must not be \"ignore\" for a check with `check_restart`")
      at owner.on_update
      assert owner.on_update != "ignore_warnings"
        || provider == "nomad"
        || check_restart?.ignore_warnings == true
        || c.check_restart?.ignore_warnings == true
      else services.invalid_check_restart(
        "can be \"ignore_warnings\" only if `check_restart` ignores them too"
      ) at owner.on_update
    }
  }

  if provider == "nomad" {
    for c in check {
      let owner = if rules.is_set(c.on_update) then c else self
      assert !(strings.lower(c.type) in ["grpc", "script"])
      else consul_only("can be \"\(c.type)\"") at c.type
      assert c.address_mode != "driver" else consul_only("can be \"driver\"") at c.address_mode
      assert owner.on_update != "ignore_warnings"
      else consul_only("can be \"ignore_warnings\"") at owner.on_update
      assert !c.expose else consul_only("works") at c.expose
      assert !rules.is_set(c.tls_server_name) else consul_only("works") at c.tls_server_name

      for field in streaks {
        assert (c[field] ?? 0) <= 0 else consul_only("works") at c[field]
      }
      for restart in [check_restart, c.check_restart] {
        assert restart?.ignore_warnings != true
        else consul_only("works") at restart.ignore_warnings
      }

      assert c.type != "http" || !rules.is_set(c.method) || strings.upper(c.method) in http_methods
      else services.invalid_check(rules.unknown("an HTTP method", c.method, http_methods, null))
      at c.method
    }
  } else {
    for c in check {
      assert c.notes == null || strings.byte_length(c.notes) <= 255 else services.invalid_check(
        "must be at most 255 bytes long, but it is \(strings.byte_length(c.notes))"
      ) at c.notes

      if connect?.sidecar_service != null {
        assert c.type != "tcp" else services.invalid_check(
          "must not be \"tcp\" behind a Connect sidecar, which accepts every connection",
          help = "use an \"http\" or \"grpc\" check with `expose = true`"
        ) at c.type
      } else {
        assert !c.expose
        else services.invalid_check("needs a group's service with `connect.sidecar_service`")
        at c.expose
      }
    }
  }
}
  & import "../rules/check_restarts.jl"
  & import "../rules/listeners.jl"
