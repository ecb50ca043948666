deep = { a.b = 1 } & { a.c = 2 }
equal_definitions = { a = [1], b = "x" } & { a = [1], b = "x" }
definition_wins = [{ n = 1 } & { n ?= 2 }, { n ?= 2 } & { n = 1 }]
last_default = { n ?= 1, n ?= 2 } & { n ?= 3 }
let One = { n ?= 1 }
let Two = { n ?= 2 }
own_default_is_last: One = { n ?= 3 }
contracts_in_order: One
contracts_in_order: Two
default_records_merge = { r ?= { a = 1 } } & { r = { b = 2 } }
null_replaces_a_default_record = { r ?= { a = 1 } } & { r = null }
twice = { r = { a = 1 }, r = { b = 2 }, r.c = 3 }
append = { tags += ["b"], tags ?= ["default"], tags += ["c"] } & { tags = ["a"] }
append_to_default = { tags ?= ["a"] } & { tags += ["b"] }
append_to_nothing = { tags += ["a"] }
let logged = { tags += ["logged"] }
once = logged & { tags += ["x"] } & logged
once_through_a_contract: logged = logged
let tagged = fn(tag) => { tags += [tag] }
each_call_counts = tagged("a") & tagged("a")
first_place = One & Two & One
order: { z ?= 0, b: Int, y ?= 0, a: Int } = { a = 1 } & { b = 2, a = 1 }
