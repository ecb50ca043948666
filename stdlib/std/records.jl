# Records. A new record gets the final values of the old one, and none of its contracts.

# A schema here would make each argument a new record, and check fields that are never read.
let Record = satisfies("a record", fn(value) => builtin.kind(value) == "record")

## A field by a computed name, or the fallback if the record has none. The name may be a Secret.
##     std.get({ a = 1 }, "b", 2) == 2
get = fn(record: Record, name: String, fallback ?= null) =>
  if name in record then record[builtin.own_name(record, name)] else fallback

## The same names, with what the function makes of each value.
##     std.map_values({ a = 1 }, fn(n) => n + 1) == { a = 2 }
map_values = fn(record: Record, function) => {
  for name, value in record { "\(name)" = function(value) }
}

## The same values, under what the function makes of each name.
##     std.map_keys({ a = 1 }, std.upper) == { A = 1 }
map_keys = fn(record: Record, function) => {
  for name, value in record { "\(function(name))" = value }
}

## The fields that pass `test(name, value)`.
##     std.filter_fields({ a = 1, b = 2 }, fn(name, n) => n > 1) == { b = 2 }
filter_fields = fn(record: Record, test) => {
  for name, value in record {
    if test(name, value) { "\(name)" = value }
  }
}

## Only the fields with these names.
##     std.pick({ a = 1, b = 2 }, ["a", "c"]) == { a = 1 }
pick = fn(record: Record, names: List(String)) => {
  for name in keys(record) {
    if name in names { "\(name)" = record[name] }
  }
}

## All but the fields with these names.
##     std.omit({ a = 1, b = 2 }, ["a"]) == { b = 2 }
omit = fn(record: Record, names: List(String)) =>
  pick(record, [for name in keys(record) => if !(name in names) => name])

## A record without its null fields, or a list without its null elements.
##     std.compact({ a = 1, b = null }) == { a = 1 } && std.compact([null, 1]) == [1]
compact = fn(values: Record | List(Any)) =>
  if builtin.kind(values) == "list" then [for x in values => if x != null => x]
  else filter_fields(values, fn(name, x) => x != null)

## Each field as `{ key, value }`.
##     std.entries({ a = 1 }) == [{ key = "a", value = 1 }]
entries = fn(record: Record) => [for name, x in record => { key = name, value = x }]

## The record that has these entries.
##     std.from_entries([{ key = "a", value = 1 }]) == { a = 1 }
from_entries = fn(list: List({ key: String, value: Any })) => {
  for entry in list { "\(entry.key)" = entry.value }
}

## The records joined by `&`. Their contracts and late binding are kept.
##     std.merge([{ a = 1 }, { b = 2 }]) == { a = 1, b = 2 }
merge = fn(records: List(Any)) => builtin.fold(records, {}, fn(all, next) => all & next)

## The records joined by `with`, so that later ones win.
##     std.overlay([{ a = 1 }, { a = 2 }]) == { a = 2 }
overlay = fn(records: List(Any)) => builtin.fold(records, {}, fn(all, next) => all with next)
