# How a block's fields reach Nomad's JSON.
#
# A block's schema is its only description: `toJson` and `json` are both read from it. By default a
# field keeps its name in UpperCamelCase, and its contract says what becomes of its value:
#
#   Duration                        nanoseconds
#   String | Number (| Bool)        a string
#   a block                         an object
#   List(block), Map(block)         a list of objects
#   List(other), Map(other)         a list, or an object with the same keys
#
# Nulls are left out, and so is an empty list or map unless it is nullable. The notes below
# are contracts that accept anything; join one to a field where the default is not right.

let note = builtin.note

## The field goes under another key.
key = fn(name: String) => note({ key = name })

## The block goes in a list, which other fields with the same key continue.
listed = fn(name: String) => note({ key = name, form = "listed" })

## The blocks go in an object, each under its `name`.
by_name = fn(name: String) => note({ key = name, form = "by_name" })

## The blocks that pass the test go under this key, and the rest to the field's next note.
some = fn(name: String, test) => note({ key = name, form = "some", test = test })

## The first block that passes the test goes under this key, and the rest to the field's next note.
first = fn(name: String, test) => note({ key = name, form = "first", test = test })

## Nomad has no key for the field: blocks further in take its value with `inherited`.
handed_down = note({ form = "handed_down" })

## What goes out is `choose(own, outer)`, where `outer` lists the enclosing blocks, innermost first.
inherited = fn(choose) => note({ form = "inherited", choose = choose })

## Marks a record that `free_form` must not wrap.
Bare = { .. }

## Any record, shaped as Nomad's parser shapes HCL: each record in it is wrapped in a list.
free_form = note({ form = "free_form", bare = Bare })

## The record is merged into the block's own JSON.
merged = note({ form = "merged" })

# How HCL writes a field. By default a block or a map is a block of the field's name, with no label,
# and anything else is an attribute.

## Each of the blocks has a label, which is its key.
labelled = note({ hcl = "labelled" })

## Each element is a block of this name.
block = fn(name: String) => note({ hcl = "block", name = name })

## The map is an attribute.
attribute = note({ hcl = "attribute" })

## The map is a block or an attribute.
block_or_attribute = note({ hcl = "block_or_attribute" })

## HCL has no way to write the field.
not_in_hcl = note({ hcl = "none" })

## A checked block in Nomad's API shape.
encode = builtin.encode

## The schema of what `encode` makes of a block.
shape_of = builtin.encoded_schema
