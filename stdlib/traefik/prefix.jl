# Tells Traefik's tags from others, without the schema. Every job with tags loads this, so it takes
# only the part of `std` that it needs.

let strings = import "../std/strings.jl"

# `traefik2` and `traefik-lan` are how people name a second Traefik.
let is_slip = fn(word) =>
  len(word) >= 6
  && (strings.nearest(word, ["traefik"]) != null)
  && word !~ '^traefik([0-9_-]|..)'

let has_wrong_prefix = fn(parts) =>
  len(parts) > 1
  && (len(parts) > 3 && parts[1] in ["http", "tcp", "udp"]
    || builtin.starts_with(parts[1], "enable=") && parts[0] != "traffic")
  && is_slip(parts[0])

## Whether the tag is for Traefik, or would be but for a slip in its prefix.
is_for_traefik = fn(tag) =>
  builtin.starts_with(tag, "traefik.") || has_wrong_prefix(builtin.split(tag, "."))
