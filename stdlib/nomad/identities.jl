# What the rules of tasks and of services both need to know about identities.

let rules = import "rules.jl"

## Whether it is the one for Nomad itself.
is_default = fn(identity) => !rules.is_set(identity.name) || identity.name == "default"

## The message for one with no `ttl`.
never_expires = { message = "never expires", help = "add a `ttl`, such as \"1h\"" }
