# Strings. Positions and widths count characters, from 0.

let Searched = String & builtin.short_note(
  "advice",
  fn(value) =>
    if builtin.kind(value) == "list" then { help = "to look in a list, use `in`: `x in list`" }
    else null
)

## The text in capitals.
##     std.upper("web") == "WEB"
upper = fn(text: String): String => builtin.upper(text)

## The text in small letters.
##     std.lower("Web") == "web"
lower = fn(text: String): String => builtin.lower(text)

## The text without white space at either end.
##     std.trim(" a b\n") == "a b"
trim = fn(text: String): String => builtin.trim(text)

## The text without white space at its start.
##     std.trim_start(" a ") == "a "
trim_start = fn(text: String): String => builtin.trim_start(text)

## The text without white space at its end, such as a long string's last newline.
##     std.trim_end(" a\n") == " a"
trim_end = fn(text: String): String => builtin.trim_end(text)

## The text without the prefix, if it has it.
##     std.trim_prefix("v1.2", "v") == "1.2"
trim_prefix = fn(text: String, prefix: String): String => builtin.trim_prefix(text, prefix)

## The text without the suffix, if it has it.
##     std.trim_suffix("a.jl", ".jl") == "a"
trim_suffix = fn(text: String, suffix: String): String => builtin.trim_suffix(text, suffix)

## Whether the text starts with the prefix.
##     std.starts_with("shop-web", "shop")
starts_with = fn(text: String, prefix: String): Bool => builtin.starts_with(text, prefix)

## Whether the text ends with the suffix.
##     std.ends_with("shop:latest", ":latest")
ends_with = fn(text: String, suffix: String): Bool => builtin.ends_with(text, suffix)

## Whether the part is in the text. For a list or a record, use `in`.
##     std.contains("shop-web", "p-w")
contains = fn(text: Searched, part: String): Bool => builtin.contains(text, part)

## Where the part first starts, or null.
##     std.position("é:b:c", ":") == 1
position = fn(text: String, part: String): Nat? => builtin.position(text, part)

## The characters from one position up to another. Negative positions count from the end.
##     std.substring("0123456", 1, 3) == "12" && std.substring("0123456", -2) == "56"
substring = fn(text: String, from: Int, to: Int? ?= null): String =>
  builtin.substring(text, from, to)

## The parts between the separators.
##     std.split("a,b,", ",") == ["a", "b", ""]
split = fn(text: String, separator: String & != ""): List(String) => builtin.split(text, separator)

## Strings, numbers and Bools as one string.
##     std.join(["a", 1], "-") == "a-1"
join = fn(list: List(Any), separator: String ?= ""): String => builtin.join(list, separator)

## The lines, without their endings.
##     std.lines("a\r\nb\n") == ["a", "b"]
lines = fn(text: String): List(String) => builtin.lines(text)

## Each character as a string.
##     std.chars("né") == ["n", "é"]
chars = fn(text: String): List(String) => builtin.chars(text)

## The length in UTF-8, which is what Nomad's limits count.
##     std.byte_length("né") == 3
byte_length = fn(text: String): Nat => builtin.byte_length(text)

## The text with every `old` replaced.
##     std.replace("a_b_c", "_", "-") == "a-b-c"
replace = fn(text: String, old: String & != "", new: String): String =>
  builtin.replace(text, old, new)

## The text so many times over.
##     std.repeat("ab", 2) == "abab"
repeat = fn(text: String, times: Nat): String => builtin.repeat(text, times)

let padding = fn(text, width, filler) =>
  builtin.substring(builtin.repeat(filler, width), len(text), width)

## The value as text, filled at its start to a width.
##     std.pad_start(7, 3, "0") == "007"
pad_start = fn(value: String | Number, width: Nat, filler: String & != "" ?= " "): String =>
  padding(str(value), width, filler) + str(value)

## The value as text, filled at its end to a width.
##     std.pad_end("a", 3) == "a  "
pad_end = fn(value: String | Number, width: Nat, filler: String & != "" ?= " "): String =>
  str(value) + padding(str(value), width, filler)

## The text with spaces before each line that is not empty.
##     std.indent("a\n\nb\n", 2) == "  a\n\n  b\n"
indent = fn(text: String, spaces: Nat): String =>
  builtin.regex_replace(text, '(?mR)^(.)', builtin.repeat(" ", spaces) + "$1")

## The text as one word for a POSIX shell.
##     std.shell_quote("it's") == "'it'\\''s'"
shell_quote = fn(text: String): String => "'" + builtin.replace(text, "'", "'\\''") + "'"

## The text with each `\(name)` or `\(a.b)` filled from the record. `\\(name)` stays as `\(name)`.
##     std.fill('listen \(port); # \d \\(x)', { port = 80 }) == 'listen 80; # \d \(x)'
fill = fn(text: String, values): String => builtin.fill(text, values)

## The candidate that the word is most likely a slip for, or null.
##     std.nearest("metrcis", ["http", "metrics"]) == "metrics"
nearest = fn(word: String, candidates: List(Any)): String? => builtin.nearest(word, candidates)
