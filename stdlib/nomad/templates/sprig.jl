# The functions of sprig 3.3, which templates call as `sprig_NAME`. `functions.jl` describes the form.

let encodings = import "../../std/encodings.jl"
let lists = import "../../std/lists.jl"
let numbers = import "../../std/numbers.jl"
let patterns = import "../../std/patterns.jl"
let strings = import "../../std/strings.jl"
let versions = import "../versions.jl"
let own = import "functions.jl"
let go = import "text.jl"

let native = fn(body, signature) => { is = signature, does = body }
let defined = fn(signature, body) => { is = signature, does = body }
let counted = fn(signature, body) => defined(signature, body) & { refuses = go.negative }
let Text = "(text string) string"

# Text

let present = fn(words) => [for word in words => if word != null => word]
let numbered = fn(parts) => { for number, part in parts { "_\(number)" = part } }
let indented = fn(spaces, text) => (
  let margin = strings.repeat(" ", spaces),
  margin + strings.replace(text, "\n", "\n" + margin)
)

upper = own.toUpper
lower = own.toLower
title = defined(Text, hcl.title)
trim = own.trimSpace
trimAll = own.trim
trimall = own.trim
trimPrefix = own.trimPrefix
trimSuffix = own.trimSuffix
replace = own.replaceAll
nospace = defined(Text, fn(text) => if go.is_ascii(text) then patterns.regex_replace(text, '\s', "") else null)
repeat = counted("(count int, text string) string", fn(count, text) => strings.repeat(text, count))
contains = defined("(part string, text string) bool", fn(part, text) => strings.contains(text, part))
hasPrefix = defined("(prefix string, text string) bool", fn(part, text) => strings.starts_with(text, part))
hasSuffix = defined("(suffix string, text string) bool", fn(part, text) => strings.ends_with(text, part))
indent = counted("(spaces int, text string) string", indented)
nindent = counted("(spaces int, text string) string", fn(spaces, text) => "\n" + indented(spaces, text))
plural = defined("(one string, many string, count int) string", fn(one, many, count) => if count == 1 then one else many)
toString = defined("(value ~string) string", fn(text) => text)
quote = native("quote", "(values ...any) string")
squote = defined("(values ...~string?) string", fn(words) => strings.join([for word in present(words) => "'\(word)'"], " "))
cat = defined("(values ...~string?) string", fn(words) => strings.join(present(words), " "))
split = defined("(separator string, text string) map[string]string", fn(at, text) => numbered(go.split(at, text)))
splitList = defined("(separator string, text string) []string", go.split)
join = defined("(separator string, list ~[]string) string", own.join.does)
toStrings = defined("(list ~[]string) []string", fn(list) => list)
sortAlpha = native("sort", "(list any) []string")
hello = defined("() string", fn() => "Hello!")
trunc = defined("(length int, text string) string", fn(length, text) =>
  if !go.is_ascii(text) then null
  else if length < 0 then strings.substring(text, lists.max([len(text) + length, 0]))
  else strings.substring(text, 0, lists.min([length, len(text)]))
)
substr = {
  let from = fn(start) => lists.max([start, 0])
  let to = fn(start, end, size) => if start >= 0 && (end < 0 || end > size) then size else end
  let fits = fn(start, end, size) => from(start) <= to(start, end, size) && to(start, end, size) <= size
  is = "(start int, end int, text string) string"
  refuses = fn(start, end, text) =>
    if null in [start, end, text] || fits(start, end, strings.byte_length(text)) then null
    else "bounds that are outside the text"
  does = fn(start, end, text) =>
    if go.is_ascii(text) then strings.substring(text, from(start), to(start, end, len(text))) else null
}
"fail" = {
  is = "(message string) string"
  is_a_guard = true
  refuses = fn(_) => "a message, which makes the template fail"
}

abbrev = defined("(width int, text string) string", fn(width, text) =>
  if width < 4 || strings.byte_length(text) <= width then text
  else if go.is_ascii(text) then strings.substring(text, 0, width - 3) + "..."
  else null
)
splitn = defined("(separator string, count int, text string) map[string]string", fn(at, count, text) =>
  numbered(go.split_at_most(at, count, text))
)

# Each of these is rendered only for a text in which it is plain where the words start.
let if_like = fn(pattern, body) => defined(Text, fn(text) => if text =~ pattern then body(text) else null)
let on_first = fn(change, word) => change(strings.substring(word, 0, 1)) + strings.substring(word, 1)
let capitalized = "[A-Z][a-z]+[0-9]*"
let word = "([a-z]+[0-9]*|[A-Z]*\(capitalized))(\(capitalized))*[A-Z]*|[A-Z]+"
let plain = "([a-z]+[0-9]*|\(capitalized))(\(capitalized))*"
let lowered = fn(mark) => if_like("^(\(word))([-_ ](\(word)))*$|^$", fn(text) => strings.lower(
  lists.fold(['([A-Z])([A-Z][a-z])', '([a-z0-9])([A-Z])', '()[-_ ]()'], text, fn(parted, gap) =>
    patterns.regex_replace(parted, gap, "${1}\(mark)${2}")
  )
))

snakecase = lowered("_")
kebabcase = lowered("-")
camelcase = if_like("^(\(plain))([-_ ](\(plain)))*$", fn(text) =>
  strings.join([for it in patterns.regex_split(text, '[-_ ]') => on_first(strings.upper, it)])
)
untitle = if_like('^[\x00-\x7f]*$', fn(text) =>
  strings.join([for it in patterns.find_all(text, '\s+|\S+') => on_first(strings.lower, it)])
)
initials = if_like('^[\x00-\x7f]*$', fn(text) => patterns.regex_replace(text, '\s+|(\S)\S*', "$1"))
abbrevboth = "(left int, right int, text string) string"
wrap = "(width int, text string) string"
wrapWith = "(width int, separator string, text string) string"
swapcase = Text
shuffle = Text

# Paths, as on a node that is not Windows

base = defined(Text, fn(path) =>
  if path == "" then "." else lists.last(["/"] + patterns.find_all(path, '[^/]+'))
)
dir = defined(Text, fn(path) => go.clean_path(patterns.regex_replace(path, '[^/]+$', "")))
ext = defined(Text, fn(path) => strings.join(patterns.find_all(path, '\.[^./]*$')))
clean = defined(Text, go.clean_path)
isAbs = defined("(path string) bool", fn(path) => strings.starts_with(path, "/"))
osBase = base
osDir = dir
osExt = ext
osClean = clean
osIsAbs = isAbs

# Regular expressions

let regex = fn(parameters, result, body) => {
  is = "(pattern string, text string\(parameters)) \(result)"
  does = body
}
let literal = fn(replacement) => strings.replace(replacement, "$", "$$")
let checked = { refuses = fn(pattern, _ ?= null, _more ?= null) => go.bad_pattern(pattern) }

regexMatch = regex("", "bool", fn(pattern, text) => go.bad_pattern(pattern) == null && go.matches(pattern, text))
mustRegexMatch = own.regexMatch
regexFind = checked & regex("", "string", fn(pattern, text) => (go.find_all(pattern, text) + [""])[0])
regexFindAll = checked & { gives_nil = true } & regex(", most int", "[]string", fn(pattern, text, most) => (
  let found = go.find_all(pattern, text),
  if most < 0 || most > len(found) then found else lists.slice(found, 0, most)
))
regexReplaceAll = checked & regex(", replacement string", "string", fn(pattern, text, new) =>
  go.regex_replace(pattern, new, text)
)
regexReplaceAllLiteral = checked & regex(", replacement string", "string", fn(pattern, text, new) =>
  go.regex_replace(pattern, literal(new), text)
)
regexSplit = checked & regex(", most int", "[]string", fn(pattern, text, most) =>
  if most == 0 || go.matches(pattern, "") then null
  else (
    let parts = patterns.regex_split(text, builtin.go_pattern(pattern)),
    let gaps = go.find_all(pattern, text) + [""],
    let tail = [for index, part in parts => if index >= most - 1 => part + gaps[index]],
    if most < 0 || tail == [] then parts else lists.slice(parts, 0, most - 1) + [strings.join(tail)]
  )
)
regexQuoteMeta = defined(Text, fn(text) => go.regex_replace('[\\.+*?()|\[\]{}^$]', '\$0', text))

# Numbers. Unlike consul-template's, these take their operands in the usual order.

let division = {
  is = "(dividend ~int64, divisor ~int64) int64"
  refuses = fn(_, divisor) => if divisor == 0 then "zero to divide by" else null
}
let steps = fn(start, stop, step) =>
  if step == 0 then []
  else [for turn in range(lists.max([0, numbers.ceil((stop - start) / step)])) => start + turn * step]

int = defined("(value ~int64) int", fn(number) => number)
int64 = defined("(value ~int64) int64", fn(number) => number)
float64 = defined("(value ~float64) float64", fn(number) => number)
atoi = defined("(text string) int", fn(text) => if text =~ '^[-+]?[0-9]+$' then own.parseInt.does(text) else 0)
add = defined("(numbers ...~int64) int64", lists.sum)
add1 = defined("(number ~int64) int64", fn(number) => number + 1)
sub = defined("(number ~int64, less ~int64) int64", fn(number, less) => number - less)
mul = defined("(first ~int64, others ...~int64) int64", fn(a, others) => lists.fold(others, a, fn(x, y) => x * y))
div = division & { does = fn(a, b) => (a - a % b) / b }
mod = division & { does = fn(a, b) => a % b }
max = defined("(first ~int64, others ...~int64) int64", fn(a, others) => lists.max([a] + others))
min = defined("(first ~int64, others ...~int64) int64", fn(a, others) => lists.min([a] + others))
maxf = defined("(first ~float64, others ...~float64) float64", max.does)
minf = defined("(first ~float64, others ...~float64) float64", min.does)
biggest = max
floor = native("floor", "(number ~float64) float64")
ceil = native("ceil", "(number ~float64) float64")
until = defined("(count int) []int", fn(count) => steps(0, count, if count < 0 then -1 else 1))
untilStep = defined("(start int, stop int, step int) []int", steps)

round = native("round", "(number ~float64, places int, from ...float64) float64")
add1f = native("+1", "(number ~float64) float64")
addf = native("+", "(numbers ...~float64) float64")
subf = native("-", "(first ~float64, others ...~float64) float64")
mulf = native("*", subf.is)
divf = native("/", subf.is)
seq = defined("(bounds ...int) string", fn(bounds) => if !(len(bounds) in [1, 2, 3]) then "" else (
  let start = if len(bounds) == 1 then 1 else bounds[0],
  let way = if lists.last(bounds) < start then -1 else 1,
  strings.join(steps(start, lists.last(bounds) + way, if len(bounds) == 3 then bounds[1] else way), " ")
))

toDecimal = "(octal any) int64"
randInt = "(least int, bound int) int"

# Choices

default = native("default", "(default any, value ...any) any")
empty = native("empty", "(value any) bool")
coalesce = native("coalesce", "(values ...any) any")
all = native("all", "(values ...any) bool")
any = native("any", "(values ...any) bool")
ternary = native("ternary", "(yes any, no any, test bool) any")

# Lists

list = native("list", "(values ...any) []any")
tuple = list
append = native("append", "(list any, value any) []any")
push = append
prepend = native("prepend", "(list any, value any) []any")
without = native("without", "(list any, values ...any) []any")
concat = native("concat", "(lists ...any) any")
has = native("has", "(value any, list any) bool")
slice = native("sprig slice", "(list any, bounds ...~int64) any")
chunk = native("chunk", "(size int, list any) [][]any")

for name in ["first", "last"] { "\(name)" = native(name, "(list any) any") }
for name in ["rest", "initial", "reverse", "compact", "uniq"] { "\(name)" = native(name, "(list any) []any") }

# Maps. Go gives `keys` and `values` in any order, and jobc in that of the keys.

let Dict = "map[string]any"
let changing = fn(body, signature) => native(body, signature) & { changes_a_map = true }

dict = native("dict", "(pairs ...any) \(Dict)")
get = native("get", "(map \(Dict), key string) any")
hasKey = native("hasKey", "(map \(Dict), key string) bool")
dig = native("dig", "(key any, default any, map any, more ...any) any")
"keys" = native("keys", "(maps ...\(Dict)) []string")
"values" = native("values", "(map \(Dict)) []any")
pick = native("pick", "(map \(Dict), keys ...string) \(Dict)")
omit = native("omit", "(map \(Dict), keys ...string) \(Dict)")
set = changing("set", "(map \(Dict), key string, value any) \(Dict)")
"unset" = changing("unset", "(map \(Dict), key string) \(Dict)")
merge = changing("merge", "(target \(Dict), sources ...\(Dict)) any")
mergeOverwrite = changing("overwrite", "(target \(Dict), sources ...\(Dict)) any")
pluck = native("pluck", "(key string, maps ...\(Dict)) []any")

# Values of any type

deepCopy = native("deep copy", "(value any) any")
deepEqual = native("deep equal", "(left any, right any) bool")
kindOf = native("kind", "(value any) string")
kindIs = native("kind", "(name string, value any) bool")
typeOf = native("type", kindOf.is)
typeIs = native("type", kindIs.is)
typeIsLike = typeIs

# Encoding

toJson = native("json or blank", own.toJSON.is)
toPrettyJson = native("pretty json or blank", own.toJSON.is)
mustToJson = own.toJSON
mustToPrettyJson = own.toJSONPretty
toRawJson = own.toUnescapedJSON
fromJson = native("parse json or nil", "(text string) any")
mustFromJson = own.parseJSON
b64enc = own.base64Encode
b64dec = defined(Text, encodings.base64_decode)
sha1sum = defined(Text, encodings.sha1)
sha256sum = own.sha256Hex
sha512sum = defined(Text, encodings.sha512)

b32enc = native("base32", Text)
b32dec = native("parse base32", Text)

for name in ["adler32sum", "bcrypt", "genPrivateKey"] { "\(name)" = Text }

# Newer releases of Nomad leave out what reads the clock or the environment.

if versions.before("1.10.2") {
  for name in [
    "date", "date_in_zone", "date_modify", "dateInZone", "dateModify", "env", "expandenv"
    "getHostByName", "htmlDate", "htmlDateInZone", "now", "randAlpha", "randAlphaNum", "randAscii"
    "randBytes", "randNumeric", "uuidv4"
  ] {
    "\(name)" = "(arguments ...any) any"
  }
}

# The rest is checked, and not rendered.

semver = "(version string) any"
semverCompare = "(constraint string, version string) bool"
urlParse = "(url string) \(Dict)"
urlJoin = "(parts \(Dict)) string"
toDate = "(format string, text string) any"
mustDateModify = "(change string, date any) any"
must_date_modify = mustDateModify
htpasswd = "(user string, password string) string"
encryptAES = "(password string, text string) string"
decryptAES = encryptAES

for name in ["ago", "duration", "durationRound", "unixEpoch"] { "\(name)" = "(time any) string" }
let Subject = "name string, addresses []any, names []any, days int"

derivePassword = "(counter uint32, kind string, password string, user string, site string) string"
buildCustomCert = "(certificate string, key string) any"
genCA = "(name string, days int) any"
genCAWithKey = "(name string, days int, key string) any"
genSelfSignedCert = "(\(Subject)) any"
genSelfSignedCertWithKey = "(\(Subject), key string) any"
genSignedCert = "(\(Subject), authority any) any"
genSignedCertWithKey = "(\(Subject), authority any, key string) any"
