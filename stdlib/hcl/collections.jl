# Lists, sets and records. A set is a list without repeats, in order.

## How many elements or fields there are. A string is an error.
##     hcl.length([1, 2]) == 2
length = fn(collection) => builtin.hcl_length(collection)

## The elements of all the lists.
##     hcl.concat([[1], ["a"]]) == [1, "a"]
concat = fn(lists) => builtin.hcl_concat(lists)

## The elements in lists of this size. A size of 0 gives one list.
##     hcl.chunklist([1, 2, 3], 2) == [[1, 2], [3]]
chunklist = fn(list, size) => builtin.hcl_chunklist(list, size)

## The first value that is not null, as the type that they all share. An empty string counts.
##     hcl.coalesce([null, 1, "a"]) == "1"
coalesce = fn(values) => builtin.hcl_coalesce(values)

## The first list that is not empty.
##     hcl.coalescelist([[], [1]]) == [1]
coalescelist = fn(lists) => builtin.hcl_coalescelist(lists)

## The elements as strings, without the null and the empty ones.
##     hcl.compact(["a", "", null, 1]) == ["a", "1"]
compact = fn(list) => builtin.hcl_compact(list)

## Whether an element equals the value. Nothing is converted.
##     hcl.contains([1], 1) && !hcl.contains([1], "1")
contains = fn(list, value) => builtin.hcl_contains(list, value)

## The elements as one type, with only the first of each repeat.
##     hcl.distinct([2, "a", "2"]) == ["2", "a"]
distinct = fn(list) => builtin.hcl_distinct(list)

## The element at an index, which wraps around at both ends.
##     hcl.element(["a", "b"], 3) == "b"
element = fn(list, index) => builtin.hcl_element(list, index)

## The element at an index, or the field with a name. It does not search.
##     hcl.index(["a", "b"], 1) == "b"
index = fn(collection, key) => builtin.hcl_index(collection, key)

## The elements of lists within lists, at any depth.
##     hcl.flatten([1, [2, [3]]]) == [1, 2, 3]
flatten = fn(list) => builtin.hcl_flatten(list)

## The elements from `start` up to, but not including, `end`.
##     hcl.slice([1, 2, 3], 1, 2) == [2]
slice = fn(list, start, end) => builtin.hcl_slice(list, start, end)

## The elements as strings, in byte order.
##     hcl.sort([9, 10]) == ["10", "9"]
sort = fn(list) => builtin.hcl_sort(list)

## The set of what is in any of the sets.
##     hcl.setunion([["b"], ["a", "b"]]) == ["a", "b"]
setunion = fn(sets) => builtin.hcl_setunion(sets)

## The set of what is in all of the sets.
##     hcl.setintersection([[1, 2], [2, 3]]) == [2]
setintersection = fn(sets) => builtin.hcl_setintersection(sets)

## Each way to take one element from each of two or more lists.
##     hcl.setproduct([["a"], [1, 2]]) == [["a", 1], ["a", 2]]
setproduct = fn(sets) => builtin.hcl_setproduct(sets)

## The names of the fields, in byte order.
##     hcl.keys({ b = 1, a = 2 }) == ["a", "b"]
keys = fn(record) => builtin.hcl_keys(record)

## The values of the fields, in the order of `keys`.
##     hcl.values({ b = 1, a = 2 }) == [2, 1]
values = fn(record) => builtin.hcl_values(record)

## A field, or the fallback if the record has none. The fallback must not be null.
##     hcl.lookup({ a = 1 }, "b", 2) == 2
lookup = fn(record, name, fallback) => builtin.hcl_lookup(record, name, fallback)

## The fields of all the records, nulls aside. A later field replaces an earlier one whole.
##     hcl.merge([{ a.b = 1 }, null, { a.c = 2 }]) == { a.c = 2 }
merge = fn(records) => builtin.hcl_merge(records)

## The record with these names and these values.
##     hcl.zipmap(["a", "b"], [1, 2]) == { a = 1, b = 2 }
zipmap = fn(names, values) => builtin.hcl_zipmap(names, values)
