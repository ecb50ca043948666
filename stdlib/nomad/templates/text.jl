# What Go's functions do with text, for both consul-template's functions and sprig's.

let lists = import "../../std/lists.jl"
let patterns = import "../../std/patterns.jl"
let strings = import "../../std/strings.jl"

## An empty separator parts every character.
split = fn(separator, text) =>
  if separator == "" then strings.chars(text) else strings.split(text, separator)

## An empty `old` stands before and after every character.
replace = fn(old, new, text) =>
  if old != "" then strings.replace(text, old, new)
  else strings.join([""] + strings.chars(text) + [""], new)

## The last of at most so many parts holds the rest. A negative count is no limit.
split_at_most = fn(separator, count, text) => (
  let parts = split(separator, text),
  if count < 0 || count >= len(parts) then parts
  else if count == 0 then []
  else lists.slice(parts, 0, count - 1) + [strings.join(lists.slice(parts, count - 1), separator)]
)

## The shortest path that means the same.
clean_path = fn(path) => (
  let root = if strings.starts_with(path, "/") then "/" else "",
  let names = lists.fold(strings.split(path, "/"), [], fn(kept, name) =>
    if name in ["", "."] || name == ".." && kept == [] && root != "" then kept
    else if name == ".." && kept != [] && lists.last(kept) != ".." then lists.slice(kept, 0, -1)
    else kept + [name]
  ),
  if names == [] && root == "" then "." else root + strings.join(names, "/")
)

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

## The objection to a count that is below zero, or null.
negative = fn(count, _) => if (count ?? 0) < 0 then "a negative number" else null

## Makes an objection to a known text that does not match the pattern.
unless = fn(pattern, given, help ?= null) => fn(text) =>
  if text == null || text =~ pattern then null else { given = given, help = help }
