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
repeat = defined("(count int, text string) string", fn(count, text) => strings.repeat(text, count))
contains = defined("(part string, text string) bool", fn(part, text) => strings.contains(text, part))
hasPrefix = defined("(prefix string, text string) bool", fn(part, text) => strings.starts_with(text, part))
hasSuffix = defined("(suffix string, text string) bool", fn(part, text) => strings.ends_with(text, part))
indent = defined("(spaces int, text string) string", indented)
nindent = defined("(spaces int, text string) string", fn(spaces, text) => "\n" + indented(spaces, text))
plural = defined("(one string, many string, count int) string", fn(one, many, count) => if count == 1 then one else many)
toString = defined("(value ~string) string", fn(text) => text)
quote = native("quote", "(values ...any) string")
squote = defined("(values ...~string?) string", fn(words) => strings.join([for word in present(words) => "'\(word)'"], " "))
cat = defined("(values ...~string?) string", fn(words) => strings.join(present(words), " "))
split = defined("(separator string, text string) map[string]string", fn(at, text) => numbered(go.split(at, text)))
splitList = defined("(separator string, text string) []string", go.split)
join = defined("(separator string, list ~[]string) string", own.join.does)
toStrings = defined("(list ~[]string) []string", fn(list) => list)
sortAlpha = defined("(list ~[]string) []string", fn(list) => lists.sort(list))
hello = defined("() string", fn() => "Hello!")
trunc = defined("(length int, text string) string", fn(length, text) =>
  if !go.is_ascii(text) then null
  else if length < 0 then strings.substring(text, lists.max([len(text) + length, 0]))
  else strings.substring(text, 0, lists.min([length, len(text)]))
)
substr = defined("(start int, end int, text string) string", fn(start, end, text) => (
  let from = lists.max([start, 0]),
  let to = if start >= 0 && (end < 0 || end > len(text)) then len(text) else end,
  if go.is_ascii(text) && from <= to && to <= len(text) then strings.substring(text, from, to) else null
))
"fail" = { is = "(message string) string", refuses = fn(_) => "a message, which makes the template fail" }

abbrev = "(width int, text string) string"
abbrevboth = "(left int, right int, text string) string"
wrap = "(width int, text string) string"
wrapWith = "(width int, separator string, text string) string"
splitn = "(separator string, count int, text string) map[string]string"

for name in ["untitle", "initials", "swapcase", "shuffle", "snakecase", "camelcase", "kebabcase"] {
  "\(name)" = Text
}

# Regular expressions

let regex = fn(parameters, result, body) => {
  is = "(pattern string, text string\(parameters)) \(result)"
  does = body
}
let literal = fn(replacement) => strings.replace(replacement, "$", "$$")
let checked = { refuses = fn(pattern, _ ?= null, _more ?= null) => go.bad_pattern(pattern) }

regexMatch = regex("", "bool", go.matches)
regexFind = checked & regex("", "string", fn(pattern, text) => (go.find_all(pattern, text) + [""])[0])
regexFindAll = checked & regex(", most int", "[]string", fn(pattern, text, most) => (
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
  if most >= 0 || go.matches(pattern, "") then null else patterns.regex_split(text, builtin.go_pattern(pattern))
)
regexQuoteMeta = defined(Text, fn(text) => go.regex_replace('[\\.+*?()|\[\]{}^$]', '\$0', text))

# Numbers. Unlike consul-template's, these take their operands in the usual order.

let quotient = fn(a, b) => (if a < 0 == b < 0 then 1 else -1) * numbers.floor(numbers.abs(a / b))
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
div = division & { does = quotient }
mod = division & { does = fn(a, b) => a - b * quotient(a, b) }
max = defined("(first ~int64, others ...~int64) int64", fn(a, others) => lists.max([a] + others))
min = defined("(first ~int64, others ...~int64) int64", fn(a, others) => lists.min([a] + others))
maxf = defined("(first ~float64, others ...~float64) float64", max.does)
minf = defined("(first ~float64, others ...~float64) float64", min.does)
biggest = max
floor = defined("(number ~float64) float64", numbers.floor)
ceil = defined("(number ~float64) float64", numbers.ceil)
until = defined("(count int) []int", fn(count) => steps(0, count, if count < 0 then -1 else 1))
untilStep = defined("(start int, stop int, step int) []int", steps)

round = "(number any, places int, from ...float64) float64"
seq = "(bounds ...int) string"
toDecimal = "(octal any) int64"
randInt = "(least int, bound int) int"
add1f = "(number any) float64"
addf = "(numbers ...any) float64"

for name in ["subf", "mulf", "divf"] { "\(name)" = "(first any, others ...any) float64" }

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
slice = native("slice", "(list any, bounds ...any) any")
chunk = "(size int, list any) [][]any"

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
pluck = "(key string, maps ...\(Dict)) []any"
deepCopy = "(value any) any"

# Encoding

toJson = own.toJSON
toPrettyJson = own.toJSONPretty
toRawJson = own.toUnescapedJSON
fromJson = native("parse json or nil", "(text string) any")
mustFromJson = own.parseJSON
b64enc = own.base64Encode
b64dec = defined(Text, encodings.base64_decode)
sha1sum = defined(Text, encodings.sha1)
sha256sum = own.sha256Hex
sha512sum = defined(Text, encodings.sha512)

for name in ["b32enc", "b32dec", "adler32sum", "bcrypt", "genPrivateKey"] { "\(name)" = Text }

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

typeOf = "(value any) string"
kindOf = "(value any) string"
deepEqual = "(left any, right any) bool"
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

for name in ["typeIs", "typeIsLike", "kindIs"] { "\(name)" = "(name string, value any) bool" }
for name in ["ago", "duration", "durationRound", "unixEpoch"] { "\(name)" = "(time any) string" }
for name in ["base", "dir", "clean", "ext", "osBase", "osDir", "osClean", "osExt"] { "\(name)" = Text }
for name in ["isAbs", "osIsAbs"] { "\(name)" = "(path string) bool" }
for name in [
  "derivePassword", "buildCustomCert", "genCA", "genCAWithKey", "genSelfSignedCert"
  "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey"
] {
  "\(name)" = "(arguments ...any) any"
}
