# Notes, by which a field carries all that is known of it: its key in Nomad's JSON, its form in HCL,
# what a change to it does, and what it refers to.
#
# `toJson` and `json` are both read from a block's schema. By default a field keeps its name in
# UpperCamelCase, and its contract says what becomes of its value:
#
#   Duration                        nanoseconds
#   String | Number (| Bool)        a string
#   a block                         an object
#   List(block), Map(block)         a list of objects
#   List(other), Map(other)         a list, or an object with the same keys
#
# Nulls are left out, and so is an empty list or map unless it is nullable. The notes below
# are contracts that accept anything; join one to a field where the default is not right.

# A note of one fact is much cheaper than a record of several, and every build pays for it.
let note = builtin.short_note
let notes = builtin.note

## The field goes under another key.
key = fn(name) => note("key", name)

## The block goes in a list, which other fields with the same key continue.
listed = fn(name) => notes({ key = name, form = "listed" })

## The blocks go in an object, each under its `name`.
by_name = fn(name) => notes({ key = name, form = "by_name" })

## The blocks that pass the test go under this key, and the rest to the field's next note.
some = fn(name, test) => notes({ key = name, form = "some", test = test })

## The first block that passes the test goes under this key, and the rest to the field's next note.
first = fn(name, test) => notes({ key = name, form = "first", test = test })

## Nomad has no key for the field: blocks further in take its value with `inherited`.
handed_down = note("form", "left_out")

## What goes out is `choose(own, outer)`, where `outer` lists the enclosing blocks, innermost first.
inherited = fn(choose) => notes({ form = "inherited", choose = choose })

## Marks a record that `free_form` must not wrap.
Bare = { .. }

## Any record, shaped as Nomad's parser shapes HCL: each record in it is wrapped in a list.
free_form = notes({ form = "free_form", bare = Bare })

## The record is merged into the block's own JSON.
merged = note("form", "merged")

## A checked block in Nomad's API shape.
encode = fn(schema, block) =>
  builtin.encode(schema, block, "UpperCamelCase", "nanoseconds", "list", "text")

## The schema of what `encode` makes of a block.
shape_of = builtin.encoded_schema

# How HCL writes a field. By default a block or a map is a block of the field's name, with no label,
# and anything else is an attribute.

## Each of the blocks has a label, which is its key.
labelled = note("hcl", "labelled")

## Each element is a block of this name.
block = fn(name) => note("block", name)

## The map is an attribute.
attribute = note("hcl", "attribute")

## The map is a block or an attribute.
block_or_attribute = note("hcl", "block_or_attribute")

## HCL has no way to write the field.
not_in_hcl = note("hcl", "none")

## HCL may write `NAME = operand` for this operator and its operand. `fills` has the field that each
## name's operand goes in, or null if Nomad ignores the name. Of several in a block, the last in
## `fills` wins. The operands of `bools` are read as true or false.
shorthands = fn(fills, bools ?= []) => notes({ shorthands = fills, flags = bools })

## HCL may leave this block out around a block of the given name, whose label it then shares.
implied_around = fn(inner) => note("implied_around", inner)

## In HCL, one of these blocks that states no name has this one.
unnamed_is = fn(name) => note("unnamed", name)

## Nomad keeps only the low eight bits of the number in HCL.
one_byte = note("is_one_byte", true)

# How Nomad reads a field in JSON. By default 0, false, "" and {} all mean "not set".

## Nomad tells the field's zero from null.
keeps_zero = note("keeps_zero", true)

## Nomad refuses JSON without the field, although the language would fill it in.
required_in_json = note("is_required", true)

## Nomad still reads the field under this older key.
formerly = fn(old_key) => note("former_key", old_key)

## These keys, which Nomad heeds and HCL cannot write, are read into this `merged` record.
takes_keys = fn(names) => note("takes_keys", names)

## The server keeps this `free_form` record in no order. When it is read, these keys come first.
leading = fn(names) => note("leading", names)

# What a change to a field does to a job that runs. By default the tasks go on running. A note covers
# all that is within its field, and the strongest note around a change decides. Nomad's side of this
# is `tasksUpdated` in its scheduler and `validateJobUpdate` in its server.

## A change replaces the group's allocations.
restarts = note("on_change", "restart")

## A change replaces the allocations whose nodes no longer suit the job.
may_restart = note("on_change", "may_restart")

## Adding or removing a block replaces the allocations, and so does reordering `ordered` ones. The
## block's own fields say what a change within it does.
restarts_if_added = note("on_addition", "restart")

## The server refuses any change.
fixed = note("on_change", "refused")

## The server refuses to add the block to a job, or to remove it.
cannot_be_added = note("on_addition", "refused")

# How two versions of a field are compared. By default order counts in a list of values, and not
# among blocks, which are paired by the field that their key fills.

## The order of the blocks counts.
ordered = note("order", "counts")

## The list is a set: neither order nor repetition counts.
unordered = note("order", "ignored")

## Blocks are paired by the first field with this note that is set.
names_block = note("names_block", true)

## Each field that the block leaves out is the group's, so a change there is shown only once.
falls_back = note("falls_back", true)

## The server discards the field, so a change is none.
discarded = note("is_discarded", true)

# Which releases of Nomad have a field. By default all from 1.7.0 do. `jobc doc` shows each `remark`.

let versions = import "versions.jl"

## The field came with this release. It is an error to set it for an older target.
since = fn(release) => note("since", release)
  & note("remark", "Since Nomad \(release).")
  & notes(
    if versions.before(release) then fn(value) => versions.of_new_field(value, release) else null
  )

## From this release on Nomad ignores the field, and its servers do not keep it. So it is no change
## that a job from a server lacks it. The block's rule says what to write instead.
until = fn(release, instead) => note("until", release)
  & note("is_retired", !versions.before(release))
  & note("replacement", instead)
  & note("remark", "Ignored from Nomad \(release): use `\(instead)`.")

# What a value means, for an editor's completions and for advice. See `references.jl`.

## The value is the label of one of the group's ports, or a list of them.
names_port = note("refers_to", "port")

## The value is the name of one of the group's volumes.
names_volume = note("refers_to", "volume")

## Each block's key is the name of one of the group's volumes.
keyed_by_volume = note("keys_refer_to", "volume")

## The value is the name of a task driver.
names_driver = note("refers_to", "driver")

## The value is the name of a service in Consul.
names_service = note("refers_to", "service")

## Each block's key is the name of a service in Consul.
keyed_by_service = note("keys_refer_to", "service")

## The number is a size in MB.
megabytes = note("advice", fn(value) => (import "sizes.jl").advice(value))
