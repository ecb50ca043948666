# A router's rule, which Traefik reads as a Go expression.

# For each matcher, how many arguments Traefik 2 and 3 take. "some" is one or more.
let matchers = {
  http = {
    Host = { v2 = "some", v3 = [1] }
    HostHeader = { v2 = "some" }
    HostRegexp = { v2 = "some", v3 = [1] }
    Path = { v2 = "some", v3 = [1] }
    PathPrefix = { v2 = "some", v3 = [1] }
    PathRegexp = { v3 = [1] }
    Method = { v2 = "some", v3 = [1] }
    ClientIP = { v2 = "some", v3 = [1] }
    Header = { v3 = [2] }
    HeaderRegexp = { v3 = [2] }
    Headers = { v2 = "pairs" }
    HeadersRegexp = { v2 = "pairs" }
    Query = { v2 = "some", v3 = [1, 2] }
    QueryRegexp = { v3 = [1, 2] }
  }
  tcp = {
    HostSNI = { v2 = "some", v3 = [1] }
    HostSNIRegexp = { v2 = "some", v3 = [1] }
    ClientIP = { v2 = "some", v3 = [1] }
    ALPN = { v2 = "some", v3 = [1] }
  }
}

let capitalized = fn(name) => std.substring(name, 0, 1) + std.lower(std.substring(name, 1))

let spellings = std.map_values(matchers, fn(known) => {
  for name in keys(known) {
    for spelling in [name, std.lower(name), std.upper(name), capitalized(name)] { "\(spelling)" = name }
  }
})

let token = '`[^`]*`|"(?:[^"\\]|\\.)*"|\$\{|[A-Za-z0-9_]+|&&|\|\||[^ \t\r\n]'

let marks = { "(" = "open", ")" = "close", "," = "comma", "!" = "not", "&&" = "and", "||" = "and" }

let kind_of = fn(word) =>
  if word in marks then std.get(marks, word)
  else if len(word) > 1 && std.substring(word, 0, 1) in ["`", "\""] then "string"
  else if word =~ '^[A-Za-z]' then "name"
  else "other"

let operand = { kinds = ["name", "not", "open"], due = "a matcher" }

# What may come after each kind of token. "call" is the `(` after a name.
let followers = {
  and = operand
  not = operand
  open = operand
  name = { kinds = ["open"], due = "`(`" }
  call = { kinds = ["string"], due = "a string in backticks" }
  comma = { kinds = ["string", "close"], due = "a string in backticks" }
  string = { kinds = ["comma", "close"], due = "`,` or `)`" }
  close = { kinds = ["and", "close", "end"], due = "`&&` or `||`" }
}

let due_at = fn(kinds, i) =>
  if i == 0 then operand
  else if i > 1 && kinds[i - 2] == "name" then followers.call
  else followers[kinds[i - 1]]

let fault = fn(what, advice ?= null, mended ?= null) => { message = what, help = advice, rule = mended }

let grammar_fault = fn(words, kinds) => (
  let wrong = std.find(range(len(kinds)), fn(i) => !(kinds[i] in due_at(kinds, i).kinds)),
  let depth = std.fold(
    kinds,
    0,
    fn(n, kind) => if n < 0 then n else if kind == "open" then n + 1 else if kind == "close" then n - 1 else n
  ),
  if wrong != null then fault(
    if wrong == len(words) then "ends where \(due_at(kinds, wrong).due) is due"
    else "has \(std.to_json(words[wrong])) where \(due_at(kinds, wrong).due) is due"
  )
  else if depth > 0 then fault("has a `(` that is never closed")
  else if depth < 0 then fault("has a `)` that closes nothing")
  else null
)

let calls_in = fn(words, kinds, protocol) => [
  for i, kind in kinds => if kind == "name" => {
    let end = i + std.find_index(std.slice(kinds, i), fn(it) => it == "close")
    written = words[i]
    name = std.get(spellings[protocol], written)
    strings = [for n in range(i, end) => if kinds[n] == "string" => words[n]]
    arguments = [for it in strings => std.substring(it, 1, -1)]
  }
]

let takes = fn(protocol, call, version) => (
  let counts = std.get(matchers[protocol][call.name], version, []),
  counts == "some"
  || (if counts == "pairs" then len(call.strings) % 2 == 0 else len(call.strings) in counts)
)

let unknown_matcher = fn(rule, protocol, word) => (
  let other = if protocol == "http" then "tcp" else "http",
  let near =
    if word in spellings[other] then std.get({ Host = "HostSNI", HostSNI = "Host" }, std.get(spellings[other], word))
    else std.nearest(word, keys(matchers[protocol])),
  fault(
    if word in spellings[other] then "has `\(word)`, which is only for \(std.upper(other)) routers"
    else "has `\(word)`, which is no matcher",
    if near != null then "did you mean `\(near)`?"
    else "choose from \(std.join(keys(matchers[protocol]), ", "))",
    if near == null then null else std.regex_replace(rule, "\\b\(word)\\b( *\\()", "\(near)$1")
  )
)

let escapes = '^"(?:[^\\]|\\[abfnrtv\\"xuU0-7])*"$'

let argument_fault = fn(rule, name, string, text) =>
  if text == "" then fault("gives `\(name)` an empty string")
  else if std.starts_with(string, "\"") && std.contains(text, "\\") && string !~ escapes then
    fault("has an unknown escape in \(string)", "put it in backticks", std.replace(rule, string, "`\(text)`"))
  else if std.starts_with(text, "${") then null
  else if name in ["Path", "PathPrefix"] && !std.starts_with(text, "/") then fault(
    "gives `\(name)` a path that does not start with `/`",
    "write `/\(text)`",
    std.replace(rule, "(\(string)", "(`/\(text)`")
  )
  else if !(name in ["Host", "HostSNI"]) || std.contains(text, "${") then null
  else if std.byte_length(text) != len(text) then
    fault("gives `\(name)` a host that is not ASCII", "write it in Punycode")
  else if std.contains(text, "/") || std.contains(text, ",") || std.contains(text, " ") then fault(
    "gives `\(name)` \(std.to_json(text)), which is no host's name",
    "give each host a `\(name)` of its own, with no scheme or path"
  )
  else null

let version_fault = fn(protocol, calls, versions) => (
  let refused = [
    for version in versions => std.find(calls, fn(call) => !takes(protocol, call, version))
  ],
  let words = fn(call) =>
    "`\(call.name)` with \(len(call.strings)) argument\(if len(call.strings) == 1 then "" else "s")",
  if std.any(refused, fn(call) => call == null) then null
  else fault(
    "has " + std.join(
      [for i, call in refused => "\(words(call)), which \(versions[i]) syntax lacks"],
      ", and "
    )
  )
)

let first = fn(faults) => std.find(faults, fn(it) => it != null)

# The usual slips, each as a way to undo it.
let mendings = fn(rule) => [
  { help = "leave out the outer quotes", mended = std.regex_replace(rule, "^[\"'](.*)[\"']$", "$1") }
  { help = "put strings in backticks", mended = std.replace(std.replace(rule, "\\`", "`"), "'", "`") }
  { help = "put strings in backticks", mended = std.regex_replace(rule, '\(([^`"()]+)\)', "(`$1`)") }
  { help = "write `&&` or `||`", mended = std.regex_replace(rule, '\) *([&|]) *([^&|])', ") $1$1 $2") }
  {
    help = "that is Traefik 1's syntax"
    mended = std.replace(std.regex_replace(rule, '([A-Za-z]+): *([^;]+)', "$1(`$2`)"), ";", " && ")
  }
]

## A rule's `calls` of matchers, and its first `problem` or null. That is `{ message, help, rule }`,
## where `rule` is the mended rule or null. The rule must suit one of the `versions`.
read = fn(rule, protocol, versions ?= ["v2", "v3"]) => (
  let words = std.find_all(rule, token),
  let kinds = [for word in words => kind_of(word)] + ["end"],
  let is_hidden = "${" in words,
  let broken = grammar_fault(words, kinds),
  let found = if is_hidden || broken != null then [] else calls_in(words, kinds, protocol),
  let unknown = std.find(found, fn(call) => call.name == null),
  {
    calls = found
    is_grammatical = broken == null
    problem =
      if is_hidden then null
      else if broken != null then with_mending(broken, rule, protocol)
      else if unknown != null then unknown_matcher(rule, protocol, unknown.written)
      else first([
        for call in found => for i, text in call.arguments =>
          argument_fault(rule, call.name, call.strings[i], text)
      ]) ?? version_fault(protocol, found, versions)
  }
)

let one_usual = '(Host\(`[a-zA-Z0-9.${}_-]+`\)|PathPrefix\(`/[^`]*`\))'
let usual = "^\(one_usual)( *(&&|\\|\\|) *\(one_usual))*$"

## Whether an HTTP rule is of the form that most have, which is right in both versions.
is_usual = fn(rule) => rule =~ usual

let with_mending = fn(broken, rule, protocol) => (
  let mending = std.find(
    mendings(rule),
    fn(it) => (let again = read(it.mended, protocol), again.is_grammatical && again.problem == null)
  ),
  if mending == null then broken else fault(broken.message, "\(mending.help): \(mending.mended)", mending.mended)
)
