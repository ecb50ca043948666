# The message for a tag whose key leads to no value, or null if the tag may be meant for something else.

let rules = import "rules.jl"
let tree = import "keys.jl"

let protocols = ["http", "tcp", "udp"]
let of_traefik_1 = ["frontend", "frontends", "backend", "port", "protocol", "weight"]

# Traefik has these keys, but does not read them from tags.
let for_files = [
  "serverstransports", "weighted", "mirroring", "failover", "highestrandomweight", "parentrefs"
  "certificates", "options", "address"
]

let drops = "so Traefik drops all of this service's tags"

# The paths through plain blocks that lead from `key` to one called `word`.
let paths_to = fn(key, word, levels) => [
  for inner in key.keys ?? {} => if inner.keys != null && !inner.is_repeated => for path in (
    [if word in inner.keys => []] + (if levels > 1 then paths_to(inner, word, levels - 1) else [])
  ) => [inner.name] + path
]

let nearest_key = fn(tag) => std.nearest(tag.parts[tag.depth], keys(tag.last.keys ?? {}))

# The keys that may have been meant, the likeliest first.
let guesses = fn(tag) => (
  let before = std.slice(tag.parts, 0, tag.depth),
  let rest = std.slice(tag.parts, tag.depth),
  let near = nearest_key(tag),
  [
    if near != null => before + [near] + std.slice(rest, 1)
    # It belongs further in, or further out.
    for path in paths_to(tag.last, std.lower(rest[0]), if tag.depth == 0 then 1 else 2) =>
      before + path + rest
    if tag.depth > 0 => std.slice(before, 0, -1) + rest
    # A name has dots in it.
    if tag.last.is_repeated && tag.depth == 3 => for count in range(1, std.min([len(rest), 6])) =>
      std.slice(before, 0, -1) +
      [std.join([before[2]] + std.slice(rest, 0, count), "-")] +
      std.slice(rest, count)
  ]
)

let meant = fn(tag) => std.find(guesses(tag), tree.is_valid)

let lacks_name = fn(tag) =>
  tag.last.is_repeated && len(tag.parts) > 2 && tree.is_valid(named(tag, "NAME"))

# The key with a name or an index put before the part that was taken for one.
let named = fn(tag, name) =>
  std.slice(tag.parts, 0, tag.depth - 1) + [name] + std.slice(tag.parts, tag.depth - 1)

let offer = fn(rule, what, tag, parts) =>
  rule(what, "did you mean `traefik.\(tree.join(parts))`?", "traefik.\(tree.join(parts))=\(tag.text)")

let listed = fn(key) => std.join([for name in keys(key.keys) => "`\(name)`"], ", ")

let refuse = fn(rule, what, tag) => (
  let parts = meant(tag),
  let near = nearest_key(tag),
  if lacks_name(tag) then rule(what, "give it a name: `traefik.\(tree.join(named(tag, "NAME")))`")
  else if parts != null then offer(rule, what, tag, parts)
  else if near != null then rule(what, "did you mean `\(near)`?")
  else if tag.last.keys == null || tag.parts[tag.depth] == "" then rule(what)
  else rule(what, "choose from \(listed(tag.last))")
)

# Traefik reads any key that starts as a protocol does. Constraints may match on any other.
let unknown_root = fn(tag, word) =>
  if std.any(protocols, fn(it) => std.starts_with(word, it)) then
    refuse(rules.unknown_key, "has `\(word)`, which is no key of `traefik`, \(drops)", tag)
  else if word in of_traefik_1 then rules.outdated_tag(
    "is for Traefik 1, and later versions ignore it",
    if std.starts_with(word, "frontend") then "use `traefik.http.routers.NAME`"
    else "use `traefik.http.services.NAME.loadbalancer`"
  )
  else if meant(tag) != null || len(tag.parts) > 2 && len(paths_to(tag.last, word, 1)) > 0 then
    refuse(rules.ignored_tag, "has `\(word)`, which is no key of `traefik`, so Traefik ignores this tag", tag)
  else null

let unknown = fn(tag) => (
  let word = tag.parts[tag.depth],
  let holder = tree.join(std.slice(tag.parts, 0, tag.depth)),
  let is_dropped = tag.protocol in protocols || tag.depth > 2,
  if tag.depth == 0 then unknown_root(tag, std.lower(word))
  else if tag.last.kind == "list" && tag.last.keys == null then rules.ignored_tag(
    "has an index or a key after `\(holder)`, so Traefik ignores this tag",
    "write one tag, with commas between the values"
  )
  else if std.lower(word) in for_files && meant(tag) == null then rules.ignored_tag(
    "sets `\(holder).\(word)`, which Traefik does not read from tags",
    "set it in a file, with Traefik's file provider"
  )
  else refuse(
    rules.unknown_key,
    (if word == "" then "has an empty key after `\(holder)`" else "has `\(word)`, which is no key of `\(holder)`")
    + (if is_dropped then ", \(drops)" else ""),
    tag
  )
)

let unfinished = fn(tag) => (
  let key = tree.join(tag.parts),
  if tag.end == "block" then rules.unknown_key(
    "gives a value to `\(key)`, which takes only other keys\(if tag.protocol in protocols then ", \(drops)" else "")",
    if tag.last.keys == null || tag.last.is_repeated then "a name comes next" else "choose from \(listed(tag.last))"
  )
  else if !lacks_name(tag) then
    rules.ignored_tag("gives a value to `\(key)`, which takes only other keys", "choose from \(listed(tag.last))")
  else if tag.last.kind == "list" then
    offer(rules.ignored_tag, "has no index after `\(tag.last.name)`, so Traefik ignores its value", tag, named(tag, "[0]"))
  else rules.ignored_tag(
    "has no name after `\(tag.last.name)`, so Traefik takes `\(std.last(tag.parts))` for one and ignores the value",
    "give it a name: `traefik.\(tree.join(named(tag, "NAME")))`"
  )
)

fn(tag) => if tag.end == "unknown" then unknown(tag) else unfinished(tag)
