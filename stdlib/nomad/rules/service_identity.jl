# A service's rules for the identity with which it registers in Consul.

let identities = import "../identities.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"

## A service's identity has `env = true`. No task gets that identity's token, so the field has no
## effect.
##   wrong in a group: service.shop.identity = { aud = ["consul.io"], ttl = "1h", env = true }
##   right: service.shop.identity = { aud = ["consul.io"], ttl = "1h" }
let ignored_identity_env = rule("ignored-identity-env", "warn")

{
  if self.identity != null {
    assert len(self.identity.aud) > 0 else rules.invalid_identity(
      "must name an audience in a service's identity",
      help = "Consul usually expects `aud = [\"consul.io\"]`"
    ) at self.identity.aud
    assert self.provider != "nomad" || rules.is_set(self.identity.name)
    else services.consul_only("can go without a `name`") at self.identity

    if len(self.identity.aud) > 1 {
      warn identities.identity_with_many_audiences(
        "has several audiences, each of which can use the token with the others"
      ) at self.identity.aud
    }
    if len(self.identity.aud) > 0 && (self.identity.ttl ?? "0s") <= "0s" {
      warn identities.never_expires at self.identity
    }
    if self.identity.env {
      warn ignored_identity_env(
        "has no effect in a service's identity, whose token no task gets"
      ) at self.identity.env
    }
  }
}
