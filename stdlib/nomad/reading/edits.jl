# Changes to a job that is being read from JSON. Each function gives a list of them.
#
# A block here has all its schema's fields, with their defaults, and with repeated blocks in lists.
# It also has:
#
#   handle    what an edit knows it by
#   from      the JSON key that it stood under
#   written   the names of the fields that say more than their default
#   state     what it has of the keys in `state.jl`
#
# Every edit is chosen from the job as it was read. They are then made in order.

let lists = import "../../std/lists.jl"

let edit = fn(what, of, name ?= null, new ?= null) =>
  [if of != null => { action = what, block = of.handle, field = name, value = new }]

## Gives a field a string, a number or a Bool.
put = fn(block, field, value) => edit("put", block, field, value)

## Leaves fields out.
forget = fn(block, fields) => [for field in fields => for e in edit("put", block, field) => e]

## Leaves out the fields that have these values.
forget_equal = fn(block, values) =>
  if block == null then []
  else forget(block, [for field, value in values => if block[field] == value => field])

## Writes a field even if it has the value that its schema gives it in an empty block.
pin = fn(block, field) => edit("pin", block, field)

## Leaves blocks out.
drop = fn(blocks) => [for block in blocks => for e in edit("drop", block) => e]

## Leaves a block out if the edits so far have left nothing in it.
prune = fn(block) => edit("prune", block)

## Adds a block from elsewhere to a field's blocks.
adopt = fn(block, field, other) => edit("adopt", block, field, other.handle)

## Suggests a key for a block that has no name of its own.
call = fn(block, key) => edit("key", block, null, key)

## Joins lists of edits.
all = lists.flatten

## The edits for each of some blocks.
each = lists.flat_map

## `edits` if the condition holds.
when = fn(condition, edits) => if condition then edits else []

## The blocks at the end of a list that the server would append again if they were not there.
##
## The server tries each of `additions` in turn. Of a block, `is` says whether it is that addition,
## and `unless` whether it makes the addition needless.
appended = fn(blocks, additions) => (
  let step = fn(length, addition) =>
    if length == null || lists.any(lists.slice(blocks, 0, length), addition.unless) then length
    else if length < len(blocks) && addition.is(blocks[length]) then length + 1
    else null,
  let lengths = lists.slice(range(len(blocks) + 1), lists.max([0, len(blocks) - len(additions)])),
  let own = lists.find(lengths, fn(length) => lists.fold(additions, length, step) == len(blocks)),
  lists.slice(blocks, own ?? len(blocks))
)
