# What Go's functions do with text, for both consul-template's functions and sprig's.

let patterns = import "../../std/patterns.jl"
let strings = import "../../std/strings.jl"

## An empty separator parts every character.
split = fn(separator, text) =>
  if separator == "" then strings.chars(text) else strings.split(text, separator)

## An empty `old` stands before and after every character.
replace = fn(old, new, text) =>
  if old != "" then strings.replace(text, old, new)
  else strings.join([""] + strings.chars(text) + [""], new)

## Go counts in bytes, which are the characters only of such a text.
is_ascii = fn(text) => strings.byte_length(text) == len(text)

## The objection to a regular expression that Go cannot compile, or null.
bad_pattern = fn(pattern) => (
  let reason = if pattern == null then null else builtin.go_regex_error(pattern),
  if reason == null then null else { given = "a regular expression that Go refuses", help = reason }
)

matches = fn(pattern, text) => patterns.matches(text, builtin.go_pattern(pattern))
find_all = fn(pattern, text) => patterns.find_all(text, builtin.go_pattern(pattern))
regex_replace = fn(pattern, replacement, text) => hcl.regex_replace(text, pattern, replacement)

## Makes an objection to a known text that does not match the pattern.
unless = fn(pattern, given, help ?= null) => fn(text) =>
  if text == null || text =~ pattern then null else { given = given, help = help }
