halved = { memory = 512, tags = ["a"] } with { memory = super / 2, tags = super + ["b"] }
late_bound = { a = 1, b = a + 1 } with { a = 10, b = super * 2 }
chained = { n = 1 } with { n = super + 1 } with { n = super * 10 }
named_over_a_pattern = { t = { a.cpu = 100, b.cpu = 300 } } with { t.*.cpu = super * 2, t.a.cpu = super + 1 }
default_of_a_schema: { n: Nat ?= 8, host: String? } = {} with { n = super / 2, host = super ?? "a" }
default_merged_later = ({} with { n = super + 1 }) & { n ?= 1 }
each_addition_once = ({ tags += ["a"] } with { tags = super + ["b"] }) & { tags += ["c"] }
a_record = { limits = { cpu = 1, disk = 2 } } with { limits = { cpu = super + 1 } }
in_a_loop = { ports = [1, 2] } with { ports = [for port in super => port + 8000] }
a_bound_name_wins = (let super = 3, { n = 1 } with { n = super })

removed = { tags = ["a", "b", "a", "c"] } with { tags -= ["a", "z"] }
removed_and_added_in_order = { tags = ["a", "b"], tags -= ["a"], tags += ["a"] }
let Rule = { key: String, weight: Nat ?= 1 }
let rules: List(Rule) = [{ key = "a" }, { key = "b" }]
removed_despite_defaults = { on: List(Rule) = rules } with { on -= [{ key = "a" }] }
null_stays = { tags: List(String)?, tags -= ["a"] }

let area = fn(side: Nat) => (let double = side * 2, let one = 1, double * double + one)
lets_in_parentheses = area(2)
fail = "still a name"
durations_by_length: Duration & == "1m" = "60s"
