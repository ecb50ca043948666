# What the rules of tasks and of services both need to know about identities.

let rules = import "rules.jl"

## A workload identity has several audiences. Each of them can use the token to pose as the workload
## with the others.
##   wrong in a task: identity.api = { aud = ["api", "db"], ttl = "1h" }
##   right: identity.api = { aud = ["api"], ttl = "1h" }
identity_with_many_audiences = rule("identity-with-many-audiences", "warn")

## A workload identity has no `ttl`, so a token that leaks never expires.
##   wrong in a task: identity.api = { aud = ["api"] }
##   right: identity.api = { aud = ["api"], ttl = "1h" }
let identity_never_expires = rule("identity-never-expires", "warn")

## Whether it is the one for Nomad itself.
is_default = fn(identity) => !rules.is_set(identity.name) || identity.name == "default"

## The message for one with no `ttl`.
never_expires = identity_never_expires("never expires", help = "add a `ttl`, such as \"1h\"")
