# Questions about any value, and about contracts.

let Kind = "null" | "bool" | "number" | "string" | "list" | "record" | "function" | "contract"

## Which kind of value it is.
##     std.kind([]) == "list"
kind = fn(value): Kind => builtin.kind(value)

## Whether it is true or false.
##     std.is_bool(false)
is_bool = fn(value) => builtin.kind(value) == "bool"

## Whether it is a number.
##     std.is_number(1.5)
is_number = fn(value) => builtin.kind(value) == "number"

## Whether it is a string.
##     std.is_string("1")
is_string = fn(value) => builtin.kind(value) == "string"

## Whether it is a list.
##     std.is_list([])
is_list = fn(value) => builtin.kind(value) == "list"

## Whether it is a record.
##     std.is_record({})
is_record = fn(value) => builtin.kind(value) == "record"

## Whether the contract takes the value. Of a record it asks only that it is one.
##     std.accepts(List(Nat), [1]) && !std.accepts(Duration, "1d")
accepts = fn(contract, value): Bool => builtin.accepts(contract, value)

## What the contract takes, null aside, in the words that follow "must be" in an error.
##     std.in_words(Int?) == "a whole number"
in_words = fn(contract): String => builtin.in_words(contract)

## The contracts that `|` joins, also under `?` or `&`. Any other contract is its own only alternative.
##     std.alternatives(("tcp" | "udp")?) == ["tcp", "udp"]
alternatives = fn(contract): List(Any) => builtin.alternatives(contract)

## An error with this message, on the line of the call.
##     (if true then 1 else std.fail("never")) == 1
fail = fn(message: String) => builtin.fail(message)

## Each field that a schema declares, as `{ name, kind, form, nullable, doc, keys, contract, block }`.
## `form` is "attribute", "block", "blocks", "keyed" or "free_form"; `keys` are its keys in Nomad's
## JSON; `block` is the schema of the blocks in it, or null.
##     std.describe({ wait: Duration? })[0].kind == "duration"
describe = fn(schema) => builtin.describe(schema)

## The same contract, but a list or a record with no value is missing rather than empty.
##     std.accepts(std.required(List(Nat)), [1])
required = fn(contract) => one_of([contract])
