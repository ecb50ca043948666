# A service's rules on `check_restart`. The server sees only what each check ends up with, so it
# takes a bad value that no check inherits.

let lists = import "../../std/lists.jl"
let services = import "../services.jl"

## A `check_restart` has a negative `limit` or `grace` that another value replaces in every check.
## Nomad's server never sees it, so it is without effect.
##   wrong in a group: service.shop.check_restart.limit = -1
##   right: service.shop.check_restart.limit = 3
let negative_check_restart = rule("negative-check-restart", "late")

let limit_of = fn(block) => block.check_restart?.limit ?? 0
let grace_of = fn(block) => block.check_restart?.grace ?? "0s"

let negative_limit = fn(block) => "must be at least 0, but it is \(limit_of(block))"
let negative_grace = fn(block) => "must be at least \"0s\", but it is \"\(grace_of(block))\""

let out_of_range = fn(is_refused, message) =>
  if is_refused then services.invalid_check_restart(message) else negative_check_restart(message)

{
  if self.check_restart != null {
    let checks = values(self.check)
    assert limit_of(self) >= 0
    else out_of_range(lists.any(checks, fn(c) => limit_of(c) <= 0), negative_limit(self))
    at self.check_restart.limit
    let inherits_grace = fn(check) => check.check_restart?.grace == null
    assert grace_of(self) >= "0s"
    else out_of_range(lists.any(checks, inherits_grace), negative_grace(self))
    at self.check_restart.grace
  }

  for c in self.check {
    if c.check_restart != null {
      assert limit_of(c) >= 0
      else out_of_range(self.check_restart == null, negative_limit(c)) at c.check_restart.limit
      assert grace_of(c) >= "0s"
      else services.invalid_check_restart(negative_grace(c)) at c.check_restart.grace
    }
  }
}
