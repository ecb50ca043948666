# From your own schema to another tool's file, as `toJson` goes from `stanza.job` to Nomad's JSON.
# The `json_…` notes are contracts that take anything: join one to a field with `&`.

## The value, checked against the schema and shaped as its notes say. Nulls are left out, and so is
## an empty list or map that is not nullable. `maps` is what a `Map` of schemas becomes, and `unions`
## what a number or a Bool becomes under a contract such as `String | Number`.
##     std.encode({ max_size: Nat ?= 1, host: String? }, {}, keys = "lowerCamelCase") == { maxSize = 1 }
encode = fn(
  schema,
  value: schema,
  keys: "as_written" | "lowerCamelCase" | "UpperCamelCase" ?= "as_written",
  durations: "text" | "nanoseconds" ?= "text",
  maps: "object" | "list" ?= "object",
  unions: "as_written" | "text" ?= "as_written"
) => builtin.encode(schema, value, keys, durations, maps, unions)

## The field goes under another key.
##     std.encode({ env: Nat & std.json_key("ENV") }, { env = 1 }) == { ENV = 1 }
json_key = fn(name: String) => builtin.short_note("key", name)

## The field's value goes in a list under this key, which other fields with the same key continue.
##     std.encode({ a: Nat & std.json_listed("all") }, { a = 1 }) == { all = [1] }
json_listed = fn(name: String) => builtin.note({ key = name, form = "listed" })

## The field's JSON is what the function makes of its value, unless that is left out.
##     std.encode({ a: Nat & std.json_converted(str) }, { a = 1 }) == { a = "1" }
json_converted = fn(function) => builtin.note({ form = "converted", convert = function })

## The field's own fields go into the JSON of the record around it.
##     std.encode({ more: { .. } & std.json_merged }, { more.a = 1 }) == { a = 1 }
json_merged = builtin.short_note("form", "merged")

## The field is written even if it is null or empty.
##     std.encode({ a: Nat? & std.json_kept }, {}) == { a = null }
json_kept = builtin.short_note("form", "kept")

## The field is only for rules and for other fields, and is never written.
##     std.encode({ a: Nat & std.json_left_out }, { a = 1 }) == {}
json_left_out = builtin.short_note("form", "left_out")
