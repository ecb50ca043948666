let base = { n = 1, tags = ["a"], tags += ["b"], env = { A = "1", B = "2" } }
replaces = base with { n = 2, tags = ["c"], env.B = "3" }
appends = (base with { tags += ["c"] }).tags
default_does_not_replace = (base with { n ?= 2 }).n
changes_kind = (base with { env = null }).env
left_to_right = (base with { n = 2 } with { n = 3 }).n
right_side_merged = (base with ({ n = 2 } & { m = 3 })).n
replaced_value_is_not_computed = { n = 1 / 0 } with { n = 1 }
settles_a_conflict = { n = 1 } & { n = 2 } with { n = 3 }
merged_later = ((base with { n = 2 }) & { n = 2 }).n
drops = base with { unset tags, unset env.A }
replaces_a_record = (base with { unset env, env = { C = "3" } }).env
let typed: { n: Nat ?= 1, note: String? } = { n = 5, note = "x" }
schema_stays = typed with { unset n, unset note }
exception = { g.a.n = 1, g.b.n = 1 } with { g.*.n = 3, g.b.n = 2 }
over_a_pattern = { g.*.n = 1, g.a = {}, g.b = {} } with { g.a.n = 2 }
