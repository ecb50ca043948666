# A long list grows in place, which must not show in the lists that it was made from.
let base = range(20) + [20]
let first = base + ["first"]
let second = base + ["second"]

ends = [first[21], second[21], (first + ["more"])[22], (base + base)[41]]
lengths = [len(base), len(first), len(second)]
folded = std.fold(range(20_000), [], fn(list, n) => list + [n]) == range(20_000)
text = "a" + "b" + ("c" + "d") + "e"
