# `traefik.read`: what a service's tags define and refer to.

let parse = import "parse.jl"

# The keys that name something else, with its kind.
let references = {
  service = "services"
  middlewares = "middlewares"
  entrypoints = "entrypoints"
  certresolver = "resolvers"
  resolver = "resolvers"
}

let references_in = fn(tag) => [
  for written in if std.is_list(tag.value) then tag.value else [tag.value] => if (written ?? "") != "" => {
    let halves = std.split(written, "@")
    protocol = tag.protocol
    kind = references[tag.last.name]
    name = halves[0]
    provider = if len(halves) > 1 then halves[1] else null
    index = tag.index
  }
]

# Of two tags with one key, the last counts.
let in_force = fn(tags) => [for same in parse.groups(tags, fn(tag) => tag.key) => std.last(same)]

let settings_of = fn(block) => [
  for tag in in_force(block.tags) =>
    { key = std.join(std.slice(std.split(tag.key, "."), 3), "."), value = tag.value, index = tag.index }
]

# Traefik adds a service if the tags have none, gives the only service to a router that names none,
# and adds an HTTP router if there is none. `own` is null for a canary, whose name holds a hash.
let defined = fn(blocks, of, own) => (
  let services = [for block in blocks => if block.kind == "services" => block.name],
  let only = if len(services) == 0 then own else if len(services) == 1 then services[0] else null,
  let linked = [if only != null => { key = "service", value = only, index = null }],
  let has_router = std.any(blocks, fn(block) => block.kind == "routers"),
  let added = { protocol = of, name = own, index = null },
  [
    for block in blocks => std.omit(block, ["tags"]) & {
      let is_unlinked = block.kind == "routers" && parse.setting(block, "service") == null
      settings = std.sort(settings_of(block) + (if is_unlinked then linked else []), fn(it) => it.key)
    }
    if own != null && len(services) == 0 && (has_router || of == "http") =>
      added & { kind = "services", settings = [] }
    if own != null && !has_router && of == "http" && only != null =>
      added & { kind = "routers", settings = linked }
  ]
)

fn(written, name) => (
  let tags = [for index, it in written => parse.tag(it, index)],
  let settings = in_force(std.filter(tags, fn(tag) => tag.is_setting)),
  let blocks = parse.blocks(tags),
  let is_canary = std.any(settings, fn(tag) => tag.last.name == "canary" && tag.value == true),
  let own =
    if is_canary then null
    else if std.contains(name, "${") then name
    else std.join(std.find_all(name, '[\pL\pN]+'), "-"),
  let has_other = std.any(blocks, fn(block) => block.protocol != "http" && block.kind != "middlewares"),
  {
    let said = std.find(settings, fn(tag) => tag.key == "enable")
    enable = if said == null || std.is_string(said.value) then null else std.lower(said.text) == "true"
    is_complete = std.all(
      tags,
      fn(tag) =>
        !tag.is_hidden
        && (!tag.has_prefix || tag.depth == 0 && tag.has_equals || tag.is_setting && tag.value != null)
    )
    defines = [
      for protocol in ["http", "tcp", "udp"] => for it in (
        let of_protocol = std.filter(blocks, fn(block) => block.protocol == protocol),
        let is_used = len(of_protocol) > 0
          || protocol == "http" && !has_other && len(settings) > 0 && enable != false,
        if is_used then defined(of_protocol, protocol, own) else []
      ) => it
    ]
    uses = [for tag in settings => if tag.last.name in references => for it in references_in(tag) => it]
  }
)
