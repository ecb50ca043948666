# The kinds of a driver's options. The node reads `config` loosely: it fills in each `${…}`, and
# converts between strings, numbers and Bools.
#
# Every contract here takes null, so that an option that is not written stays out of the JSON.

let numbers = import "../../std/numbers.jl"
let kinds = import "../../std/values.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"

let string_that = fn(description, test) => satisfies(
  description,
  fn(value) => kinds.is_string(value) && (rules.is_interpolated(value) || test(value))
)

let is_numeral = fn(text) => numbers.parse_number(text) != null

let Interpolated = string_that("a `${…}` that gives one", fn(text) => text == "")

## A string.
Text = types.Text?

## A list of strings.
Texts = List(types.Text)?

## True or false.
Flag = (Bool | string_that("a string that holds one", fn(s) => s in ["true", "false", "1", "0"]))?

## A number.
Amount = (Number | string_that("a string that holds one", is_numeral))?

## A length of time, which stays a string.
Time = (Duration | Interpolated)?

## One of a few words.
choice = fn(words) => (one_of(words) | Interpolated)?

## A nested block, or a list of them.
blocks = fn(schema) => (schema | List(schema))?

## Names with a string each.
Pairs = blocks(types.Pairs)
