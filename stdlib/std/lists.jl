# Lists. `[for x in list => …]` does most jobs; these are for the rest.

let Some = List(Any) & satisfies("a list that is not empty", fn(list) => len(list) > 0)

## What the function makes of each element.
##     std.map([1, 2], fn(n) => n * 2) == [2, 4]
map = fn(list: List(Any), function) => [for x in list => function(x)]

## The elements that pass the test.
##     std.filter([1, 2, 3], fn(n) => n > 1) == [2, 3]
filter = fn(list: List(Any), test) => [for x in list => if test(x) => x]

## Starts with `initial`, and calls `step(so_far, element)` for each element.
##     std.fold([1, 2], 10, fn(total, n) => total - n) == 7
fold = fn(list: List(Any), initial, step) => builtin.fold(list, initial, step)

## The elements of each list in turn.
##     std.flatten([[1], [2, [3]]]) == [1, 2, [3]]
flatten = fn(lists: List(List(Any))) => [for list in lists => for x in list => x]

## The lists that the function makes, as one.
##     std.flat_map([1, 2], fn(n) => [n, n]) == [1, 1, 2, 2]
flat_map = fn(list: List(Any), function) => [for x in list => for y in function(x) => y]

## Whether some element passes the test.
##     std.any([1, 2], fn(n) => n > 1)
any = fn(list: List(Any), test) => builtin.find_index(list, test, true) != null

## Whether every element passes the test.
##     !std.all([1, 2], fn(n) => n > 1)
all = fn(list: List(Any), test) => builtin.find_index(list, test, false) == null

## The index of the first element that passes the test, or null.
##     std.find_index(["a", "b"], fn(x) => x == "b") == 1
find_index = fn(list: List(Any), test): Nat? => builtin.find_index(list, test, true)

## The first element that passes the test, or null.
##     std.find([1, 2, 3], fn(n) => n > 1) == 2
find = fn(list: List(Any), test) => (
  let index = builtin.find_index(list, test, true),
  if index == null then null else list[index]
)

## How many elements pass the test.
##     std.count([1, 2, 3], fn(n) => n > 1) == 2
count = fn(list: List(Any), test) => len([for x in list => if test(x) => x])

## The first element.
##     std.first([1, 2]) == 1
first = fn(list: Some) => list[0]

## The last element.
##     std.last([1, 2]) == 2
last = fn(list: Some) => list[len(list) - 1]

## The elements from one index up to another. Negative indexes count from the end.
##     std.slice([0, 1, 2, 3], 1, -1) == [1, 2]
slice = fn(list: List(Any), from: Int, to: Int? ?= null): List(Any) => builtin.slice(list, from, to)

## The list backwards.
##     std.reverse([1, 2]) == [2, 1]
reverse = fn(list: List(Any)) => [for index, _ in list => list[len(list) - 1 - index]]

## The list in order of its numbers or strings, or of what `by` makes of each element. Equals keep
## their order.
##     std.sort(["b", "a"]) == ["a", "b"] && std.sort([1, 2], by = fn(n) => -n) == [2, 1]
sort = fn(list: List(Any), by ?= null): List(Any) => builtin.sort(list, by)

## The list without repeats. With `by`, elements are the same if it makes the same of them.
##     std.unique([2, 1, 2]) == [2, 1]
unique = fn(list: List(Any), by ?= null): List(Any) => builtin.repeats(list, by, false)

## The elements that `unique` drops.
##     std.duplicates(["a", "B", "b"], by = std.lower) == ["b"]
duplicates = fn(list: List(Any), by ?= null): List(Any) => builtin.repeats(list, by, true)

## The elements of the first list that the second has too.
##     std.intersection([1, 2], [2, 3]) == [2]
intersection = fn(list: List(Any), other: List(Any)) => [for x in list => if x in other => x]

## The elements of the first list that the second lacks.
##     std.difference([1, 2], [2, 3]) == [1]
difference = fn(list: List(Any), other: List(Any)) => [for x in list => if !(x in other) => x]

## A record of lists, by the string that `by` makes of each element.
##     std.group_by([1, 2, 3], fn(n) => str(n % 2)) == { "1" = [1, 3], "0" = [2] }
group_by = fn(list: List(Any), by) => builtin.group_by(list, by)

## Pairs of elements with the same index, as far as both lists go.
##     std.zip([1, 2], ["a"]) == [[1, "a"]]
zip = fn(list: List(Any), other: List(Any)) =>
  [for index, x in list => if index < len(other) => [x, other[index]]]

## The list in pieces of a size; the last may be shorter.
##     std.chunks([1, 2, 3], 2) == [[1, 2], [3]]
chunks = fn(list: List(Any), size: Int & >= 1) =>
  [for index, _ in list => if index % size == 0 => builtin.slice(list, index, index + size)]

## The total.
##     std.sum([1, 2.5]) == 3.5
sum = fn(numbers: List(Number)): Number => builtin.fold(numbers, 0, fn(total, n) => total + n)

## The smallest number, or the shortest duration.
##     std.min([2, 1]) == 1 && std.min(["1m", "30s"]) == "30s"
min = fn(list: Some) => builtin.fold(list, list[0], fn(a, b) => if b < a then b else a)

## The largest number, or the longest duration.
##     std.max([2, 1]) == 2
max = fn(list: Some) => builtin.fold(list, list[0], fn(a, b) => if b > a then b else a)
