# The functions of Go's templates, and those of consul-template 0.41 that look nothing up.
#
# A function is its signature as Go writes it, or a record with that as `is` and some of these:
#
#   does            its body, which gives null for what it cannot render; or the name of a body in
#                   Rust, where the result depends on Go's types. With neither it is not rendered.
#   refuses         takes the arguments, with null for an unknown one, and gives null or an objection:
#                   what the function was given, as a string or as `{ given, help }`
#   gives_nil       whether an empty list that it gives is nil, which is `null` in JSON
#   changes_a_map   whether it may change a map that it is given
#   is_a_guard      whether it is meant to fail, and so is no mistake where only some data reaches it
#   is_denied       whether nodes forbid it by default
#
# A piped value is the last argument. A type `~T` takes anything, and converts it to `T`.

let encodings = import "../../std/encodings.jl"
let lists = import "../../std/lists.jl"
let numbers = import "../../std/numbers.jl"
let patterns = import "../../std/patterns.jl"
let records = import "../../std/records.jl"
let strings = import "../../std/strings.jl"
let versions = import "../versions.jl"
let go = import "text.jl"

let native = fn(body, signature) => { is = signature, does = body }
let on_text = fn(body) => { is = "(text string) string", does = body }
let comparison = native("compare", "(left any, right any) bool")
let arithmetic = native("arithmetic", "(operand any, value any) any")
let search = fn(body) => native(body, "(values []any, list any) bool")
let denied = { is = "(arguments ...any) string", is_denied = true }

# Go

and = "(first any, others ...any) any"
or = "(first any, others ...any) any"
not = native("not", "(value any) bool")
eq = native("compare", "(value any, other any, others ...any) bool")
ne = comparison
lt = comparison
le = comparison
gt = comparison
ge = comparison
"len" = native("len", "(value any) int")
index = native("index", "(collection any, keys ...any) any")
slice = native("slice", "(whole any, bounds ...any) any")
call = {
  is = "(function any, arguments ...any) any"
  refuses = fn(_function, _arguments) => "a value that is not a function, as no value in a node's template is"
}
print = native("print", "(values ...any) string")
println = native("println", "(values ...any) string")
printf = native("printf", "(format string, values ...any) string")
html = native("html", "(values ...any) string")
js = native("js", "(values ...any) string")
urlquery = native("urlquery", "(values ...any) string")

# Numbers. The last argument is the one that is subtracted from, or divided.

add = arithmetic
subtract = arithmetic
multiply = arithmetic
divide = arithmetic
modulo = arithmetic
minimum = arithmetic
maximum = arithmetic
loop = native("loop", "(bounds ...any) Channel")

# Parsing. An empty text is zero or false.

let whole_number = fn(text) =>
  if text == "" then 0 else numbers.parse_int(strings.trim_prefix(text, "+"))

parseInt = {
  is = "(text string) int64"
  refuses = fn(text) =>
    go.unless('^([-+]?[0-9]+)?$', "a text that is not a whole number")(text)
    ?? if text != null && whole_number(text) == null then "a number that does not fit in 64 bits" else null
  does = whole_number
}
parseUint = {
  is = "(text string) uint64"
  refuses = go.unless('^[0-9]*$', "a text that is not a whole number from 0")
  does = whole_number
}
parseFloat = {
  is = "(text string) float64"
  refuses = go.unless(
    '(?i)^([-+]?(([0-9][0-9_]*\.?[0-9_]*|\.[0-9_]+)(e[-+]?[0-9_]+)?|0x.+|inf|infinity)|nan)?$',
    "a text that is not a number"
  )
  # Go has a zero with a sign.
  does = fn(text) =>
    if text == "" then 0 else if text =~ '_|^-[0.]+([eE]|$)' then null else numbers.parse_number(text)
}
parseBool = {
  is = "(text string) bool"
  refuses = go.unless(
    '^(|[01tTfF]|true|True|TRUE|false|False|FALSE)$',
    "a text that is not a Bool",
    "it takes true, false, t, f, 1 and 0"
  )
  does = fn(text) => text =~ '^[1tT]'
}
parseJSON = native("parse json", "(text string) any")
parseYAML = native("parse yaml", "(text string) any")

# Encoding

let one_line = fn(text) => patterns.regex_replace(text, '[\r\n]', "")
let swapped = fn(text, old, new) =>
  strings.replace(strings.replace(text, old[0], new[0]), old[1], new[1])

let decoder = fn(marks) => {
  let digit = "[A-Za-z0-9\(marks[1])\(marks[0])]"
  let is_base64 = go.unless(
    "^(\(digit){4})*(\(digit){2}==|\(digit){3}=)?$",
    "a text that is not Base64",
    "its length must be a multiple of four, padded with `=`"
  )
  is = "(text string) string"
  refuses = fn(text) => is_base64(if text == null then null else one_line(text))
  does = fn(text) => encodings.base64_decode(swapped(one_line(text), marks, ["+", "/"]))
}

toJSON = native("json", "(value any) string")
toJSONPretty = native("pretty json", "(value any) string")
toUnescapedJSON = native("raw json", "(value any) string")
toUnescapedJSONPretty = native("raw pretty json", "(value any) string")
toYAML = native("yaml", "(value any) string")
toTOML = native("toml", "(map any) string")
base64Encode = on_text(encodings.base64)
base64Decode = decoder(["+", "/"])
base64URLEncode = on_text(fn(text) => swapped(encodings.base64(text), ["+", "/"], ["-", "_"]))
base64URLDecode = decoder(["-", "_"])
md5sum = on_text(encodings.md5)
sha256Hex = on_text(encodings.sha256)
hmacSHA256Hex = {
  is = "(message string, key string) string"
  does = fn(message, key) => builtin.hmac_sha256(key, message)
}

# Text

let parts = fn(separator, text) =>
  if strings.trim(text) == "" then [] else go.split(separator, strings.trim(text))

let pair = fn(separator, text) => (
  let pieces = if separator == "" then ["", text] else strings.split(text, separator),
  if pieces == [text] then {} else { "\(pieces[0])" = strings.join(lists.slice(pieces, 1), separator) }
)

toUpper = on_text(hcl.upper)
toLower = on_text(hcl.lower)
# Where a word ends at a dot or an apostrophe is Unicode's to say.
toTitle = on_text(fn(text) => if text =~ '^(?:\pL\w*|[-\s,/]|\b\d+\b)*$' then hcl.title(text) else null)
trimSpace = on_text(strings.trim)
trim = { is = "(characters string, text string) string", does = fn(cut, text) => hcl.trim(text, cut) }
trimPrefix = {
  is = "(prefix string, text string) string"
  does = fn(prefix, text) => strings.trim_prefix(text, prefix)
}
trimSuffix = {
  is = "(suffix string, text string) string"
  does = fn(suffix, text) => strings.trim_suffix(text, suffix)
}
replaceAll = { is = "(old string, new string, text string) string", does = go.replace }
split = { is = "(separator string, text string) []string", does = parts }
splitToMap = {
  is = "(between string, within string, text string) map[string]string"
  does = fn(between, within, text) =>
    lists.fold(parts(between, text), {}, fn(all, next) => all with pair(within, next))
}
join = {
  is = "(separator string, list []string) string"
  does = fn(separator, list) => strings.join(list, separator)
}
indent = {
  is = "(spaces int, text string) string"
  refuses = go.negative
  does = fn(spaces, text) => strings.join(
    [for line in strings.split(text, "\n") => if line == "" then "" else strings.repeat(" ", spaces) + line],
    "\n"
  )
}
regexMatch = {
  is = "(pattern string, text string) bool"
  refuses = fn(pattern, _) => go.bad_pattern(pattern)
  does = go.matches
}
regexReplaceAll = {
  is = "(pattern string, replacement string, text string) string"
  refuses = fn(pattern, _new, _text) => go.bad_pattern(pattern)
  does = go.regex_replace
}

# Lists and maps

let segments = fn(pair) => strings.split(pair.Key, "/")
let below = fn(pair) => pair with { Key = strings.join(lists.slice(segments(pair), 1), "/") }
let by_folder = fn(pairs) => lists.group_by(pairs, fn(pair) => segments(pair)[0])

let meta_word = fn(meta, key) => (
  let name = strings.trim_suffix(key, "|int"),
  let found = records.get(meta, name) ?? "",
  if name != key then strings.pad_start(whole_number(found), 5, "0")
  else patterns.regex_replace(if found == "" then "_no_\(name)_" else found, '[^a-zA-Z0-9_-]', "_")
)

contains = native("contains", "(value any, list any) bool")
"in" = native("in", "(list any, value any) bool")
containsAll = search("containsAll")
containsAny = search("containsAny")
containsNone = search("containsNone")
containsNotAll = search("containsNotAll")
byTag = native("Tags", "(services any) map[string][]any")
byPort = native("Port", "(services any) map[int][]any")
byMeta = {
  is = "(keys string, services []Service) map[string][]Service"
  does = fn(names, services) => lists.group_by(services, fn(service) =>
    strings.join([for name in strings.split(names, ",") => meta_word(service.ServiceMeta, name)], "_")
  )
}
byKey = {
  is = "(pairs []KeyPair) map[string]map[string]KeyPair"
  does = fn(pairs) => {
    for name, all in by_folder([for pair in pairs => if below(pair).Key != "" => pair]) {
      for pair in lists.map(all, below) { "\(name)"."\(pair.Key)" = pair }
    }
  }
}
explode = native("explode", "(pairs []KeyPair) map[string]any")
explodeMap = native("explode", "(map map[string]any) map[string]any")

let merging = { is = "(target map[string]any, source map[string]any) map[string]any", changes_a_map = true }

mergeMap = merging & { does = "merge" }
mergeMapWithOverride = merging & { does = "overwrite" }
scratch = native("scratch", "() Scratch") & { changes_a_map = true }

# What depends on the time or the machine is never rendered.

timestamp = "(format ...string) string"
sockaddr = "(template ...string) string"
spew_dump = "(values ...any) string"
spew_sdump = "(values ...any) string"
spew_printf = "(format string, values ...any) string"
spew_sprintf = "(format string, values ...any) string"
executeTemplate = denied with { is_denied = !versions.before("1.9.4") }
plugin = denied
writeToFile = denied
