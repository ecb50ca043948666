# Helpers for writing rules and their messages.

let lists = import "../std/lists.jl"
let patterns = import "../std/patterns.jl"
let strings = import "../std/strings.jl"

let quoted = fn(words) => strings.join([for word in words => "\"\(word)\""], ", ")

let suggestion = fn(near, known, otherwise) =>
  if near != null then "did you mean \"\(near)\"?"
  else if len(known) > 0 then "choose from \(quoted(lists.unique(known)))"
  else otherwise

## Whether a string field has a value. Nomad cannot tell an empty string from a missing one.
is_set = fn(value) => value != null && value != ""

## Whether the text holds a `${…}`, whose value only the node knows.
is_interpolated = fn(text) => strings.contains(text, "${")

let label_characters = "abcdefghijklmnopqrstuvwxyz-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

## Whether the text has nothing but ASCII letters, digits, dashes and the `others`.
is_plain = fn(text, others) => builtin.has_only(text, label_characters + others)

## The text with a stand-in for each `${NAME}`.
with_stand_ins = fn(text, stand_in) =>
  patterns.regex_replace(text, '\$\{[a-zA-Z0-9_.-]+\}', stand_in)

## The names of keyed blocks, which need not be their keys.
names = fn(blocks) => [for block in blocks => if block.name != null => block.name]

## The message for a `word` that should have been one of `known`. It offers the nearest of them, or
## all of them; `otherwise` is the help when there are none.
unknown = fn(due, word, known, otherwise) => {
  message = "must be \(due), but it is \"\(word)\""
  help = suggestion(strings.nearest(word, known), known, otherwise)
}

## Strings that match the pattern, which errors call by the description.
matching = fn(description, pattern) =>
  String & satisfies(description, fn(text) => patterns.matches(text, pattern))
