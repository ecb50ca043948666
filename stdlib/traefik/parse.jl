# Reads tags as Traefik does: each by itself, and then as the blocks that they make.

let tree = import "keys.jl"

let bools = {
  for word in ["true", "True", "TRUE", "t", "T", "1"] { "\(word)" = true }
  for word in ["false", "False", "FALSE", "f", "F", "0"] { "\(word)" = false }
}

# The value that the text stands for under a key, or null if the key does not take it.
let typed = fn(key, text) =>
  if key.kind == "map" || key.kind == "string" && (text == "" || std.contains(text, "${")) then text
  else if key.kind == "list" then (
    let list = if text == "" then [] else [for item in std.split(text, ",") => std.trim(item)],
    if std.contains(text, "${") || std.accepts(key.contract, list) then list else null
  )
  else if std.accepts(key.contract, text) then text
  else if key.is_switch then std.get({ "" = true, "true" = true, "false" = false }, std.lower(text))
  else std.find(
    std.compact([std.get(bools, text), std.parse_int(text), std.lower(text)]),
    fn(reading) => std.accepts(key.contract, reading)
  )

let read = fn(whole, place) => (
  let halves = std.split(whole, "="),
  let path = std.trim(std.trim_prefix(halves[0], "traefik.")),
  let found = tree.follow(tree.root, tree.split(path), 0),
  {
    index = place
    written = whole
    has_prefix = std.starts_with(whole, "traefik.")
    has_equals = len(halves) > 1
    parts = tree.split(path)
    key = std.lower(path)
    protocol = std.get(tree.root.keys, std.lower(parts[0]))?.name
    text = std.trim(if len(halves) == 2 then halves[1] else std.join(std.slice(halves, 1), "="))
    end = found.end
    last = found.last
    depth = found.depth
    value = typed(last, text)
    is_setting = has_prefix && has_equals && end == "value"
    # Nomad may fill in a tag for Traefik here, or the part of its key that tells what it sets.
    is_hidden =
      if !has_prefix then std.starts_with(whole, "${")
      else if has_equals then end == "hidden"
      else std.contains(whole, "${")
  }
)

## One tag, at an index. `end`, `last` and `depth` say where its key leads, as in `keys.jl`.
tag = fn(whole, place) => if place == 0 && whole == "traefik.enable=true" then usual else read(whole, place)

# Most lists start with this, so it is read once.
let usual = read("traefik.enable=true", 0)

## The elements for which `by` gives the same string, as lists. `std.group_by` would refuse a tag
## that holds a Secret, since a Secret cannot name a field.
groups = fn(list, by) => (
  let sorted = std.sort(list, by),
  let starts = [for i, it in sorted => if i == 0 || by(it) != by(sorted[i - 1]) => i] + [len(sorted)],
  [for i, start in starts => if i > 0 => std.slice(sorted, starts[i - 1], start)]
)

let block = fn(own) => {
  protocol = own[0].protocol
  kind = std.lower(own[0].parts[1])
  name = own[0].parts[2]
  index = own[0].index
  tags = own
}

## The routers, services and middlewares that the tags set something in. Traefik takes names that
## differ only in case for one.
blocks = fn(tags) => [
  for own in groups(
    [for it in tags => if it.is_setting && it.depth > 3 && it.protocol != "tls" => it],
    fn(it) => std.lower("\(it.parts[0]).\(it.parts[1]).\(it.parts[2])")
  ) => block(own)
]

## The block's last tag for the key with this name, or null.
setting = fn(of, name) =>
  std.fold(of.tags, null, fn(found, it) => if it.last.name == name then it else found)
