# What Nomad asks of an identity in a task. It reads none of these fields in a service's.

let identities = import "../identities.jl"
let rules = import "../rules.jl"
let signals = import "../signals.jl"
let versions = import "../versions.jl"

## A workload identity has no `aud`. Whoever is shown its token can then use it with any other
## service that trusts Nomad.
##   wrong in a task: identity.api = { ttl = "1h" }
##   right: identity.api = { aud = ["api"], ttl = "1h" }
let identity_without_audience = rule("identity-without-audience", "warn")

## An identity's token is in the task's environment, which cannot change while the task runs. Unless
## the task restarts when the token is renewed, it keeps one that expires.
##   wrong in a task: identity.api = { aud = ["api"], ttl = "1h", env = true }
##   right: identity.api = { aud = ["api"], ttl = "1h", file = true }
let stale_identity_token = rule("stale-identity-token", "warn")

{
  let is_unchecked = versions.before("1.9.0") && identities.is_default(self)

  if self.change_mode == "signal" {
    assert rules.is_set(self.change_signal) || is_unchecked
    else signals.required at self.change_signal
    assert signals.can_notify(self.change_signal)
    else signals.unknown(self.change_signal) at self.change_signal
  } else {
    assert !rules.is_set(self.change_signal) || is_unchecked else rules.invalid_identity(
      "works only where `change_mode` is \"signal\"",
      help = "remove it, or set `change_mode = \"signal\"`"
    ) at self.change_signal
  }

  assert self.file || !rules.is_set(self.filepath) else rules.invalid_identity(
    "works only where `file` is true",
    help = "add `file = true`",
    edits = rules.setting(["file"], true)
  ) at self.filepath

  assert (self.ttl ?? "0s") >= "0s" || is_unchecked
  else rules.invalid_identity("must be at least \"0s\", but it is \"\(self.ttl)\"") at self.ttl

  let expires = (self.ttl ?? "0s") > "0s"
  if identities.is_default(self) {
    assert !expires || is_unchecked else rules.invalid_identity(
      "must be left out of the default identity, which lasts as long as the allocation",
      help = "remove it, or give the identity another name"
    ) at self.ttl
  } else {
    for i, audience in self.aud {
      assert audience != "" else rules.invalid_identity("must not be empty") at self.aud[i]
    }
    if len(self.aud) == 0 {
      warn identity_without_audience(
        "has no audience, so whoever is shown its token can use it elsewhere",
        help = "name the one that it is meant for in `aud`"
      )
    } else if len(self.aud) > 1 {
      warn identities.identity_with_many_audiences(
        "has several audiences, each of which can use the token with the others",
        help = "write an identity for each"
      ) at self.aud
    }
    if !expires { warn identities.never_expires }
    if self.env && self.change_mode != "restart" {
      warn stale_identity_token(
        "leaves the task with the old token when it is renewed",
        help = "set `change_mode = \"restart\"`, or read the token from a file",
        edits = rules.setting(["change_mode"], "restart")
      ) at self.env
    }
  }
}
