# The kinds of value that a tag can have. Each is nullable, as Traefik has its own defaults.

let text_that = fn(words, test) => satisfies(words, fn(x) => std.is_string(x) && test(x)) & String

let is_filled_in = fn(text) => std.contains(text, "${")

# Nomad fills this in, and so it can stand for any value.
let Filled = text_that("a `${…}`", is_filled_in)

let Name = text_that(
  "a name without spaces, quotes or semicolons",
  fn(text) => text != "" && !std.any([" ", "\"", "'", "`", ";"], fn(it) => std.contains(text, it))
)

let Range = text_that(
  "an IP address or a range such as \"10.0.0.0/8\"",
  fn(text) => is_filled_in(text) || text =~ '^([0-9]+(\.[0-9]+){3}|[0-9a-fA-F]*:[0-9a-fA-F:.]+)(/[0-9]+)?$'
)

let PortNumber = satisfies("a port number", fn(n) => std.accepts(Nat & <= 65535, n)) & Int

Text = String?
Texts = List(String)?
Flag = (Bool | Filled)?
Whole = (Int | Filled)?
Port = (PortNumber | Filled | "")?

## A bare number is seconds.
Time = (Duration | Int | Filled)?

## The name of something that is defined elsewhere.
Reference = Name?
References = List(Name)?
Ranges = List(Range)?
Pairs = Map(String | Number | Bool)?

## One of some words.
choice = fn(words) => one_of(words + [Filled])?

## A block that can also be turned on with no settings, as in `tls=true`.
switch = fn(schema) => (Bool | Filled | schema)?
