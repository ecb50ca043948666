# The kinds of a driver's options. The node reads `config` loosely: it fills in each `${…}`, and
# converts between strings, numbers and Bools.
#
# Every contract here takes null, so that an option that is not written stays out of the JSON.

let numbers = import "../../std/numbers.jl"
let strings = import "../../std/strings.jl"
let kinds = import "../../std/values.jl"
let types = import "../types.jl"

let is_computed = fn(text) => builtin.contains(text, "${") || builtin.contains(text, "%{")

let string_that = fn(description, test) =>
  satisfies(description, fn(value) => kinds.is_string(value) && (is_computed(value) || test(value)))

let is_within = fn(number, low, high) => number == null || number >= low && number <= high

let is_absolute = fn(path) =>
  strings.starts_with(path, "/") || strings.contains(path, ":") || strings.starts_with(path, "\\")

let is_numeral = fn(text) => builtin.accepts(Int, numbers.parse_number(text))

let is_limit = fn(parts) =>
  len(parts) <= 2 && len([for n in parts => if numbers.parse_int(n) == null => n]) == 0

# A driver reads an empty string as "not set".
let Interpolated = string_that("a `${…}` that gives one", fn(text) => text == "")

## A string.
Text = types.Text?

# A string that is one `${…}` keeps the kind of its value, though a plain variable is never a list.
# The bare pattern is for the type checker, which runs no test.
let computed_list = '(?s)^\$\{.*[(\[].*\}$'
let is_computed_list = fn(value) => kinds.is_string(value) && value =~ computed_list
let ComputedList = satisfies("a `${…}` that gives one", is_computed_list) & =~ computed_list

## A list of strings.
Texts = (List(types.Text) | ComputedList)?

## True or false.
Flag = (Bool | string_that("a string that holds one", fn(s) => s in ["true", "false", "1", "0"]))?

## A whole number.
Amount = (Int | string_that("a string that holds one", is_numeral))?

## A length of time, which stays a string.
Time = (Duration | Interpolated)?

## One of a few words.
choice = fn(words) => (one_of(words) | Interpolated)?

## A nested block, or a list of them.
blocks = fn(schema) => (schema | List(schema))?

## Names with a string each.
Pairs = blocks(types.Pairs)

## A nested block that cannot be repeated.
block = fn(schema) =>
  blocks(schema) & satisfies("a single block", fn(value) => !kinds.is_list(value) || len(value) <= 1)

## A string that passes the test, unless the node has yet to work it out.
text_that = fn(description, test) =>
  types.Text & satisfies(description, fn(value) => is_computed(str(value)) || test(str(value)))

## A number within bounds.
amount_in = fn(low, high) => Amount & satisfies(
  "from \(low) to \(high)",
  fn(value) => value == null || is_within(numbers.parse_number(str(value)), low, high)
)

## The value as a number, or null if only the node can tell.
number = fn(value) =>
  if kinds.is_string(value) then numbers.parse_number(value)
  else if kinds.is_number(value) then value
  else null

## Whether a flag is certain to be on.
is_on = fn(value) => value in [true, "true", "1"]

## The value if it is a string, and otherwise "". Under `--lenient` an option may be of any kind.
text = fn(value) => if kinds.is_string(value) then value else ""

## The value if it is a list, and otherwise an empty one.
list = fn(value) => if kinds.is_list(value) then value else []

## Whether a path is certain to be relative, on Unix and on Windows.
is_relative = fn(path) => path != "" && !is_absolute(path) && !is_computed(path)

## A container's security options.
SecurityOptions = (List(text_that(
  "of the form \"name=value\", or \"no-new-privileges\"",
  fn(text) => strings.contains(text, "=") || strings.contains(text, ":") || text == "no-new-privileges"
)) | ComputedList)?

## A path from the root, on Unix or on Windows.
AbsolutePath = text_that("an absolute path", fn(path) => path == "" || is_absolute(path))?

## Paths to mount in a container.
Volumes = List(text_that("of the form \"source:target\"", fn(text) => strings.contains(text, ":")))?

## Names for a container's `/etc/hosts`.
Hosts = List(text_that(
  "of the form \"name:address\"",
  fn(text) => strings.contains(text, ":") || strings.contains(text, "=")
))?

## Limits on resources, by name.
Limits = blocks(Map(text_that(
  "a whole number, or two as \"soft:hard\"",
  fn(text) => is_limit(strings.split(text, ":"))
)?))

## The name of an image, after `bare` has taken off what the driver allows before it.
image = fn(bare) => text_that(
  "an image's name, such as \"registry.example.com/team/app:1.2\", with its path in lower case",
  fn(text) => builtin.is_image_reference(bare(text))
)
