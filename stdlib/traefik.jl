# What programs see of `traefik/`, which is written with nothing but `std`.

## Everything that tags can tell Traefik. Keys are in small letters, as in its reference of tags.
Config = import "traefik/config.jl"

## The tags that say this, with `traefik.enable=true` unless `enable` is set. `prefix` is for a
## Traefik that was started with another.
tags = fn(config: Config, prefix: String ?= "traefik"): List(String) =>
  (import "traefik/write.jl")(config, prefix)

## What the tags of the service called `name` define and refer to, as `{ enable, is_complete, defines, uses }`.
##
## Each of `defines` is `{ protocol, kind, name, index, settings }`, where `kind` is "routers",
## "services" or "middlewares", and each setting is `{ key, value, index }`. Each of `uses` is
## `{ protocol, kind, name, provider, index }`, where `kind` is "services", "middlewares",
## "entrypoints" or "resolvers", and `provider` is what follows `@`, or null. An `index` is a tag's
## place in the list, or null for what Traefik adds by itself. `enable` is null unless a tag decides
## it. `is_complete` is false if a tag is wrong, or if a `${…}` hides its key.
read = fn(tags: List(String), name: String) => (import "traefik/read.jl")(tags, name)
