# Helpers for writing rules and their messages.

let lists = import "../std/lists.jl"
let patterns = import "../std/patterns.jl"
let strings = import "../std/strings.jl"

let quoted = fn(words) => strings.join([for word in words => "\"\(word)\""], ", ")

## Whether a string field has a value. Nomad cannot tell an empty string from a missing one.
is_set = fn(value) => value != null && value != ""

## Whether the text holds a `${…}`, whose value only the node knows.
is_interpolated = fn(text) => strings.contains(text, "${")

## Whether a string is set and final as it is written, with nothing left for Nomad to work out.
is_final = fn(text) => is_set(text) && !is_interpolated(text)

let label_characters = "abcdefghijklmnopqrstuvwxyz-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

## Whether the text has nothing but ASCII letters, digits, dashes and the `others`.
is_plain = fn(text, others) => builtin.has_only(text, label_characters + others)

## The text with a stand-in for each `${NAME}`.
with_stand_ins = fn(text, stand_in) =>
  patterns.regex_replace(text, '\$\{[a-zA-Z0-9_.-]+\}', stand_in)

## The names of keyed blocks, which need not be their keys.
names = fn(blocks) => [for block in blocks => if block.name != null => block.name]

## The name as it is written in a path.
as_key = fn(name) =>
  if name =~ '^[A-Za-z_][A-Za-z0-9_]*(-[A-Za-z0-9_]+)*$' then name else builtin.to_json(name, false)

## The help that offers a near miss, or null if there is none.
did_you_mean = fn(near) => if near == null then null else "did you mean \"\(near)\"?"

## The message for a `word` that should have been one of `known`. It offers the nearest of them, or
## all of them; `otherwise` is the help when there are none.
unknown = fn(due, word, known, otherwise) => {
  message = "must be \(due), but it is \"\(word)\""
  help = did_you_mean(strings.nearest(word, known))
    ?? if len(known) > 0 then "choose from \(quoted(lists.unique(known)))" else otherwise
}

## Strings that match the pattern, which errors call by the description.
matching = fn(description, pattern) =>
  String & satisfies(description, fn(text) => patterns.matches(text, pattern))
