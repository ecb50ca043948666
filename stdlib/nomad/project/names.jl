# Finds a name among many: as a slip for one of them, or as what a `${…}` or a `*` may come to.

let lists = import "../../std/lists.jl"
let patterns = import "../../std/patterns.jl"
let strings = import "../../std/strings.jl"
let entries = import "entries.jl"

let bare = fn(name) => builtin.replace(builtin.replace(builtin.lower(name), "-", ""), "_", "")

# Digits and letters that stand alone tell siblings apart, as in `db1` and `db2`, or `zone-a` and `zone-b`.
let marks = fn(name) => patterns.find_all(strings.replace(strings.lower(name), "_", "-"), '[0-9]+|\b[a-z]\b')

# Two names that differ by one slip have one of these in common, so no name is compared with all others.
let stems = fn(name) => (
  let word = bare(name),
  [
    word
    if len(word) >= 3 && len(word) <= 64 => for i in range(len(word)) =>
      builtin.substring(word, 0, i) + builtin.substring(word, i + 1, null)
  ]
)

let letters = fn(word) => lists.sort(strings.chars(word))

# Short words differ by one letter too easily: `mail` is no slip for `main`, though `mial` is one for `mail`.
let is_slip = fn(name, other) => (
  let mine = bare(name),
  let theirs = bare(other),
  mine == theirs && name != other || marks(name) == marks(other) && (
    if len(mine) != len(theirs) then len(mine) + len(theirs) >= 7
    else mine != theirs && (
      letters(mine) == letters(theirs)
      || len(mine) >= 5 && lists.count(range(len(mine)), fn(i) => strings.substring(mine, i, i + 1) != strings.substring(theirs, i, i + 1)) == 1
    )
  )
)

## Makes a function that gives those of the `names` that a name may be a slip for. The index is built
## at its first call.
slips_among = fn(names) => (
  # Names with other digits are no slips, so each set of digits gets its index only when it is asked.
  let digits = fn(name) => patterns.regex_replace(name, '[^0-9]+', ""),
  let indexes = {
    for number, alike in lists.group_by(lists.unique(names), digits) {
      "\(number)" = lists.group_by([for name in alike => for stem in stems(name) => [stem, name]], lists.first)
    }
  },
  fn(name) => [
    if digits(name) in indexes => for other in lists.unique([
      for stem in stems(name) => for pair in entries.few(entries.under(indexes[digits(name)], stem)) => pair[1]
    ]) => if is_slip(name, other) => other
  ]
)

## Whether the text may come to the name once the node has filled in each `${…}`.
may_become = fn(text, name) =>
  if !strings.contains(text, "${") then text == name
  else strings.starts_with(name, strings.split(text, "${")[0])
    && strings.ends_with(name, lists.last(strings.split(text, "}")))

## Makes a function that says whether a name may be one of those `texts` that are not final. Null
## stands for any name.
hidden_among = fn(texts) => (
  let open = lists.unique([for text in texts => if !entries.is_known(text) || strings.contains(text, "${") => text]),
  let hides_all = len(open) > 256 || !entries.are_known(open),
  fn(name) => hides_all || lists.any(open, fn(text) => may_become(strings.lower(text), strings.lower(name)))
)

## Whether a datacenter's pattern, in which `*` is any text, matches the name.
matches = fn(pattern, name) =>
  if pattern == "*" then true
  else if !strings.contains(pattern, "*") then pattern == name
  else name =~ "^\(strings.join(lists.map(strings.split(pattern, "*"), patterns.regex_escape), ".*"))$"
