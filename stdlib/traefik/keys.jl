# The schema as a tree of keys, and where a tag's key leads in it.

let node = fn(field) => (
  let schema = field.block
    ?? if field.kind == "any" then std.find(std.alternatives(field.contract), std.is_record) else null,
  {
    name = field.name
    contract = field.contract
    kind = field.kind
    keys = if schema == null then null else keys_of(schema)
    # A name or an index comes between this key and those below it.
    is_repeated = field.form == "keyed" || field.form == "blocks"
    is_switch = field.block == null && schema != null
  }
)

let keys_of = fn(schema) => { for field in std.describe(schema) { "\(field.name)" = node(field) } }

root = node({ name = "traefik", kind = "record", form = "block", block = import "config.jl" })

## The parts of a key. An index such as `[0]` is a part of its own, and a `${…}` may hold dots.
split = fn(key) => (
  let dotted = if std.contains(key, "[") then std.replace(key, "[", ".[") else key,
  if std.contains(key, "${") then std.find_all(dotted, '(?:\$\{[^}]*\}|[^.])+') else std.split(dotted, ".")
)

join = fn(parts) => std.replace(std.join(parts, "."), ".[", "[")

## Follows the parts from `depth` on, below `last`. Gives the last key found, how many parts led there,
## and how it ended:
##
##   "value"     on a key that takes a value, or below one whose keys are free
##   "block"     on a key that takes only other keys
##   "name"      on the name or the index of a block
##   "unknown"   before a part that is no key there
##   "hidden"    before a `${…}` that stands for a key
follow = fn(last, parts, depth) =>
  if depth == len(parts) then
    ended(if last.is_switch || last.keys == null && last.kind != "map" then "value" else "block", last, depth)
  else if last.keys == null then ended(if last.kind == "map" then "value" else "unknown", last, depth)
  else if !last.is_repeated then descend(last, parts, depth)
  else if parts[depth] == "" then ended("unknown", last, depth)
  else if depth + 1 == len(parts) then ended("name", last, depth + 1)
  else descend(last, parts, depth + 1)

let ended = fn(how, key, count) => { end = how, last = key, depth = count }

let descend = fn(last, parts, depth) => (
  let next = std.get(last.keys, std.lower(parts[depth])),
  if next != null then follow(next, parts, depth + 1)
  else ended(if std.contains(parts[depth], "${") then "hidden" else "unknown", last, depth)
)

is_valid = fn(parts) => follow(root, parts, 0).end == "value"
