# HCL's conversions, and the parts of its expressions that the language has no syntax for.

## Any data but null. An input with this contract and no value is missing, never empty.
##     std.accepts(hcl.Value, []) && !std.accepts(hcl.Value, null)
Value = String | Number | Bool | List(Any) | { .. }

## A string, a number or a Bool as a string. Null stays null.
##     hcl.string(1.5) == "1.5"
string = fn(value) => builtin.hcl_string(value)

## A number, or a string that holds one, as a number. Null stays null.
##     hcl.number("80") == 80
number = fn(value) => builtin.hcl_number(value)

## A Bool, or "true", "false", "1" or "0", as a Bool. Null stays null.
##     hcl.bool("true")
bool = fn(value) => builtin.hcl_bool(value)

## A number of nanoseconds as a duration. A string or null stays as it is.
##     hcl.duration(90_000_000_000) == "1m30s"
duration = fn(value) => builtin.hcl_duration(value)

## The value as a type: "string", "number", "bool", "any", `{ list = T }`, `{ set = T }`,
## `{ map = T }`, `{ tuple = [T, …] }` or `{ object = { name = T, … } }`. In an object, the type
## `{ optional = [T, default] }` stands for a field that may be missing or null.
##     hcl.convert({ a = ["1"] }, { map = { list = "number" } }) == { a = [1] }
convert = fn(value, type) => builtin.hcl_convert(value, type)

## The elements as one type, without repeats, in the order of an HCL set.
##     hcl.set(["b", 1, "b"]) == ["1", "b"]
set = fn(list) => builtin.hcl_set(list)

## A record with its fields in the order of their names, as HCL loops over it. A list stays as it is.
##     keys(hcl.sorted({ b = 1, a = 2 })) == ["a", "b"]
sorted = fn(collection) => builtin.hcl_sorted(collection)

## What `value[*]` loops over: nothing for null, a list's elements, or else the value alone.
##     hcl.splat(null) == [] && hcl.splat(1) == [1]
splat = fn(value) =>
  if builtin.kind(value) == "list" then value else if value == null then [] else [value]

## `collection[key]`, with the key converted to a number for a list and to a string for a record.
##     hcl.at(["a", "b"], "1") == "b"
at = fn(collection, key) => builtin.hcl_at(collection, key)

## A record from `[key, value]` pairs. Of equal keys the last wins.
##     hcl.object([[1, "a"], ["1", "b"]]) == { "1" = "b" }
object = fn(pairs) => builtin.hcl_object(pairs)

## A record from `[key, value]` pairs, with a list of the values for each key.
##     hcl.grouped([["a", 1], ["a", 2]]) == { a = [1, 2] }
grouped = fn(pairs) => builtin.hcl_grouped(pairs)

## The first element that has no error anywhere in it. A missing input is still an error.
##     hcl.try([hcl.number("x"), 0]) == 0
try = fn(alternatives) => builtin.hcl_try(alternatives)

## Whether the value has no error anywhere in it. A missing input is still an error.
##     !hcl.can(hcl.at([], 0))
can = fn(value) => builtin.hcl_can(value)

## For a driver's `config`: a record as `stanza.bare` marks it, and anything else as it is.
##     hcl.free({ a = 1 }) == { a = 1 }
free = fn(value) => if builtin.kind(value) == "record" then stanza.bare(value) else value
