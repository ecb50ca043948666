# The message for what is wrong with one tag whatever the others say, or null.

let check_key = import "check_key.jl"
let matchers = import "matchers.jl"
let parse = import "parse.jl"
let prefix = import "prefix.jl"
let rules = import "rules.jl"
let tree = import "keys.jl"

let words_for_bools = { yes = "true", on = "true", "1" = "true", no = "false", off = "false" }

let with_text = fn(tag, text) => if text == null then null else "traefik.\(tree.join(tag.parts))=\(text)"

let wrong_prefix = fn(tag) => (
  let word = std.split(tag.written, ".")[0],
  rules.ignored_tag(
    "starts with \"\(word)\", so Traefik ignores it",
    "did you mean \"traefik\"?",
    "traefik" + std.trim_prefix(tag.written, word)
  )
)

# A bare word may be there for a constraint to match, and so may `traefik.zone:a`.
let no_equals = fn(tag) => (
  let mended = std.regex_replace(tag.written, '^([^: ]+)[: ]+', "$1="),
  let again = parse.tag(if mended == tag.written then mended + "=true" else mended, 0),
  let is_mended = again.is_setting && (mended != tag.written || std.is_bool(again.value)),
  if again.depth == 0 then null
  else rules.ignored_tag(
    "has no `=`, so Traefik ignores it",
    if is_mended then "write \"\(again.written)\"" else "write it as \"KEY=VALUE\"",
    if is_mended then again.written else null
  )
)

# With `exposedByDefault=false`, Traefik asks its provider for services with just this tag.
let check_enable = fn(tag) =>
  if tag.written == "traefik.enable=true" || tag.value == false || std.is_string(tag.value) then null
  else (
    let fix = "traefik.enable=\(if std.lower(tag.text) in ["no", "off"] then false else true)",
    rules.invalid_value(
      "must be exactly \"traefik.enable=true\" to turn Traefik on, but it is \"\(tag.written)\"",
      "write \"\(fix)\"",
      fix
    )
  )

let in_hours = fn(text) => (
  let days = if std.ends_with(text, "d") then std.parse_int(std.trim_suffix(text, "d")) else null,
  if std.accepts(Nat & < 100_000, days) then "\(days * 24)h" else null
)

let wrong_value = fn(tag) => (
  let choices = [for it in std.alternatives(tag.last.contract) => if std.is_string(it) && it != "" => it],
  let bare = std.regex_replace(tag.text, "[\"'`]", ""),
  let near = std.find(
    std.compact([
      bare
      std.get(words_for_bools, std.lower(bare))
      in_hours(bare)
      std.nearest(bare, choices)
      if tag.last.kind == "list" => std.join(std.find_all(bare, '[^ ,;\[\]]+'), ",")
    ]),
    fn(text) => parse.tag(with_text(tag, text), 0).value != null
  ),
  let due =
    if len(choices) > 0 then std.in_words(one_of(choices))
    else if tag.last.kind == "list" && !std.accepts(tag.last.contract, ["a"]) then "a list of IP addresses or ranges"
    else if tag.last.kind == "list" then "a list of names with commas between them"
    else std.in_words(std.alternatives(tag.last.contract)[0]),
  let is_fatal = !tag.last.is_switch && tag.last.kind in ["scalar", "duration"] && len(choices) == 0
    && !std.accepts(tag.last.contract, "") && tag.protocol != "nomad",
  rules.invalid_value(
    "sets `\(tag.last.name)` to \"\(tag.text)\", which is not \(due)"
    + (if tag.last.is_switch then ", so Traefik leaves it off"
      else if is_fatal then ", so Traefik drops all of this service's tags"
      else ""),
    if near != null then "did you mean \"\(near)\"?"
    else if tag.last.name == "tls" && tag.last.is_switch then "to name a resolver, use `tls.certresolver`"
    else null,
    with_text(tag, near)
  )
)

let check_rule = fn(tag) => (
  let problem = matchers.read(tag.text, tag.protocol).problem,
  if tag.protocol == "http" && matchers.is_usual(tag.text) || problem == null then null
  else rules.invalid_rule("is a rule that \(problem.message)", problem.help, with_text(tag, problem.rule))
)

fn(tag) =>
  if !tag.has_prefix then (if prefix.is_for_traefik(tag.written) then wrong_prefix(tag) else null)
  else if tag.is_hidden then null
  else if !tag.has_equals then no_equals(tag)
  else if tag.end == "unknown" then check_key(tag)
  else if tag.end != "value" then null
  else if tag.last.name == "enable" then check_enable(tag)
  else if tag.value == null then wrong_value(tag)
  else if tag.last.name == "rule" && tag.text != "" then check_rule(tag)
  else null
