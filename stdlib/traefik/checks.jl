# What is wrong with a service's tags, as lists of `{ index, message }`. Each tag has a list of its own,
# so that a tag whose input has no value leaves the others checked.

let check_key = import "check_key.jl"
let check_tag = import "check_tag.jl"
let matchers = import "matchers.jl"
let parse = import "parse.jl"
let rules = import "rules.jl"

let on = fn(tag, words) => { index = tag.index, message = words }

let below = fn(tags, tag) =>
  std.find(tags, fn(it) => it.is_setting && std.starts_with(it.key, "\(tag.key)."))

# Traefik overlooks a value on a block that has other keys.
let empty_blocks = fn(tags) => [
  for tag in tags => if tag.has_prefix && tag.has_equals && tag.end in ["block", "name"] =>
    if below(tags, tag) == null => on(tag, check_key(tag))
]

let repeats = fn(settings) => [
  for tag in std.duplicates(settings, fn(it) => it.key) => for before in (
    let earlier = std.filter(settings, fn(it) => it.index < tag.index && it.key == tag.key),
    std.slice(earlier, -1)
  ) => if before.value != tag.value => on(tag, rules.conflict(
    "sets `\(tag.key)` again, so Traefik loses one of \"\(before.text)\" and \"\(tag.text)\"",
    if tag.last.kind == "list" then "write one tag, with commas between the values" else "keep one of them"
  ))
]

let turned_off = fn(settings) => [
  for tag in settings => if tag.last.is_switch && tag.value == false => if below(settings, tag) != null =>
    on(tag, rules.conflict("turns `\(tag.last.name)` off, so Traefik ignores `\(below(settings, tag).key)`"))
]

let is_on = fn(tag) => !(tag.last.is_switch && tag.value == false)

let type_of = fn(tag) => std.lower(tag.parts[3])

let check_middleware = fn(block) => (
  let types = std.unique(std.filter(block.tags, is_on), type_of),
  [
    if len(types) > 1 => on(types[1], rules.conflict(
      "makes the middleware `\(block.name)` both `\(type_of(types[0]))` and `\(type_of(types[1]))`, "
      + "so Traefik disables the routers that use it",
      "give each type a middleware of its own"
    ))
  ]
)

let check_sni = fn(block, rule) => (
  let read = matchers.read(rule.text, "tcp"),
  let host = std.find(read.calls, fn(call) => call.name == "HostSNI")?.arguments ?? ["*"],
  let has_tls = std.any(block.tags, fn(tag) => type_of(tag) == "tls" && is_on(tag)),
  [
    if read.problem == null && !has_tls && host[0] != "*" && !std.starts_with(host[0], "${") =>
      on(rule, rules.invalid_rule(
        "is a rule that names a host, which only a router with TLS can see, so Traefik disables the router",
        "add \"traefik.tcp.routers.\(block.name).tls=true\", or write HostSNI(`*`)"
      ))
  ]
)

let check_syntax = fn(block, rule, syntax) => (
  let problem = matchers.read(rule.text, block.protocol, [syntax]).problem,
  [
    if problem != null && check_tag(rule) == null =>
      on(rule, rules.invalid_rule("is a rule that \(problem.message)", "`rulesyntax` asks for \(syntax)"))
  ]
)

let services_of = fn(blocks, protocol) =>
  [for it in blocks => if it.kind == "services" && it.protocol == protocol => it]

let check_router = fn(block, services) => (
  let rule = parse.setting(block, "rule"),
  let syntax = parse.setting(block, "rulesyntax")?.value,
  let has_rule = (rule?.text ?? "") != "",
  [
    if len(services) > 1 && parse.setting(block, "service") == null => on(block, rules.conflict(
      "makes a router that names none of the \(len(services)) services in these tags, so Traefik drops it",
      "add \"traefik.\(block.protocol).routers.\(block.name).service=\(services[0].name)\""
    ))
    if block.protocol == "tcp" && !has_rule => on(block, rules.invalid_rule(
      "makes a TCP router with no rule, so Traefik drops it",
      "add \"traefik.tcp.routers.\(block.name).rule=HostSNI(`*`)\""
    ))
  ]
  + (if has_rule && block.protocol == "tcp" then check_sni(block, rule) else [])
  + (if has_rule && syntax in ["v2", "v3"] then check_syntax(block, rule, syntax) else [])
)

let check_service = fn(block) => (
  let url = parse.setting(block, "url"),
  [
    if url != null => for tag in block.tags => if is_server(tag, ["port", "scheme"]) => on(tag, rules.conflict(
      "sets `\(tag.last.name)` beside `url`, so Traefik drops all of this service's tags",
      "put it in the URL"
    ))
  ]
)

let is_server = fn(tag, names) =>
  tag.last.name in names && tag.text != "" && std.lower(tag.parts[4]) == "server"

let check_port = fn(settings, blocks) => (
  let used = std.unique([for it in blocks => if it.kind != "middlewares" || it.protocol == "http" => it.protocol]),
  let lacks_port = fn(protocol) => (
    let services = services_of(blocks, protocol),
    len(services) == 0
    || std.any(services, fn(it) => !std.any(it.tags, fn(tag) => is_server(tag, ["port", "url"])))
  ),
  [
    if len(settings) > 0 && std.any(if len(used) == 0 then ["http"] else used, lacks_port) =>
      on(settings[0], rules.missing_port(
        "is on a service with no port, so Traefik drops all of its tags",
        "give the service a `port`, or set `loadbalancer.server.port` in a tag"
      ))
  ]
)

# Most tags are plain settings of HTTP routers, which cannot be at odds with another key.
let is_plain = fn(tag) =>
  !tag.has_prefix
  || tag.is_setting
    && (tag.depth < 3 || std.starts_with(tag.key, "http.routers.") && tag.last.name != "rulesyntax")
    && !(tag.last.is_switch && tag.value == false)

let together = fn(tags, has_port) => (
  let settings = [for tag in tags => if tag.is_setting => tag],
  let blocks = parse.blocks(settings),
  let services = { for protocol in ["http", "tcp", "udp"] { "\(protocol)" = services_of(blocks, protocol) } },
  # What seems to be missing may be in a tag that is misspelt, or that Nomad fills in.
  let is_whole = !std.any(
    tags,
    fn(tag) => tag.is_hidden || tag.has_prefix && tag.depth > 0 && !(tag.is_setting && tag.value != null)
  ),
  let is_off = std.any(settings, fn(tag) => tag.key == "enable" && tag.value == false),
  if has_port && std.all(tags, is_plain) then repeats(settings)
  else empty_blocks(tags) + repeats(settings) + turned_off(settings) + [
    if is_whole && !is_off => for block in blocks => for finding in (
      if block.kind == "routers" then check_router(block, services[block.protocol])
      else if block.kind == "services" then check_service(block)
      else check_middleware(block)
    ) => finding
    if !has_port && is_whole && !is_off => for finding in check_port(settings, blocks) => finding
  ]
)

fn(written, has_port) => (
  let tags = [for index, it in written => parse.tag(it, index)],
  [
    for tag in tags => (let message = check_tag(tag), [if message != null => on(tag, message)])
    together(tags, has_port)
  ]
)
