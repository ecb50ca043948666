# A service's rules for its checks, which depend on its port, its provider and its sidecar.

let strings = import "../../std/strings.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"
let versions = import "../versions.jl"

let http_methods = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "CONNECT", "OPTIONS", "TRACE"]

let streaks = ["success_before_passing", "failures_before_warning", "failures_before_critical"]

{
  for c in self.check {
    # Nomad gives a terminating gateway a port of its own.
    assert rules.is_set(self.port)
      || rules.is_set(c.port)
      || !services.needs_port(c)
      || self.connect?.gateway?.terminating != null
    else services.invalid_service_port(
      "is required for a check of type \"\(c.type)\", since its service has no port"
    ) at c.port

    if self.check_restart != null || c.check_restart != null {
      let owner = if rules.is_set(c.on_update) then c else self
      assert owner.on_update != "ignore"
      else services.invalid_check_restart("must not be \"ignore\" for a check with `check_restart`")
      at owner.on_update
      assert owner.on_update != "ignore_warnings"
        || self.provider == "nomad"
        || self.check_restart?.ignore_warnings == true
        || c.check_restart?.ignore_warnings == true
      else services.invalid_check_restart(
        "can be \"ignore_warnings\" only if `check_restart` ignores them too"
      ) at owner.on_update
    }
  }

  if self.provider == "nomad" {
    for c in self.check {
      let owner = if rules.is_set(c.on_update) then c else self
      assert !(strings.lower(c.type) in ["grpc", "script"])
      else services.consul_only("can be \"\(c.type)\"") at c.type
      assert c.address_mode != "driver" else services.consul_only("can be \"driver\"") at c.address_mode
      assert owner.on_update != "ignore_warnings"
      else services.consul_only("can be \"ignore_warnings\"") at owner.on_update
      assert !c.expose else services.consul_only("works") at c.expose
      assert !rules.is_set(c.tls_server_name) else services.consul_only("works") at c.tls_server_name

      assert !c.tls_skip_verify || !versions.before("1.9.6")
      else versions.needs("1.9.6", "is set where the provider is Nomad") at c.tls_skip_verify

      for field in streaks {
        assert (c[field] ?? 0) <= 0 else services.consul_only("works") at c[field]
      }
      for restart in [self.check_restart, c.check_restart] {
        assert restart?.ignore_warnings != true
        else services.consul_only("works") at restart.ignore_warnings
      }

      assert c.type != "http" || !rules.is_set(c.method) || strings.upper(c.method) in http_methods
      else services.invalid_check(rules.unknown("an HTTP method", c.method, http_methods, null))
      at c.method
    }
  } else {
    for c in self.check {
      assert c.notes == null || strings.byte_length(c.notes) <= 255 else services.invalid_check(
        "must be at most 255 bytes long, but it is \(strings.byte_length(c.notes))"
      ) at c.notes

      if self.connect?.sidecar_service != null {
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
