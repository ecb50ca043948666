# What Nomad asks of an identity in a task. It reads none of these fields in a service's.

let identities = import "../identities.jl"
let rules = import "../rules.jl"
let signals = import "../signals.jl"

{
  if self.change_mode == "signal" {
    assert rules.is_set(self.change_signal) else signals.required at self.change_signal
    assert signals.can_notify(self.change_signal)
    else late(signals.unknown(self.change_signal)) at self.change_signal
  } else {
    assert !rules.is_set(self.change_signal) else {
      message = "works only where `change_mode` is \"signal\""
      help = "remove it, or set `change_mode = \"signal\"`"
    } at self.change_signal
  }

  assert self.file || !rules.is_set(self.filepath)
  else { message = "works only where `file` is true", help = "add `file = true`" } at self.filepath

  assert (self.ttl ?? "0s") >= "0s"
  else "must be at least \"0s\", but it is \"\(self.ttl)\"" at self.ttl

  let expires = (self.ttl ?? "0s") > "0s"
  if identities.is_default(self) {
    assert !expires else {
      message = "must be left out of the default identity, which lasts as long as the allocation"
      help = "remove it, or give the identity another name"
    } at self.ttl
  } else {
    for i, audience in self.aud {
      assert audience != "" else "must not be empty" at self.aud[i]
    }
    if len(self.aud) == 0 {
      warn {
        message = "has no audience, so whoever is shown its token can use it elsewhere"
        help = "name the one that it is meant for in `aud`"
      }
    } else if len(self.aud) > 1 {
      warn {
        message = "has several audiences, each of which can use the token with the others"
        help = "write an identity for each"
      } at self.aud
    }
    if !expires { warn identities.never_expires }
    if self.env && self.change_mode != "restart" {
      warn {
        message = "leaves the task with the old token when it is renewed"
        help = "set `change_mode = \"restart\"`, or read the token from a file"
      } at self.env
    }
  }
}
