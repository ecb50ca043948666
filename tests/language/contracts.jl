let Port = Int & >= 1 & <= 65535
edges: List(Port) = [1, 65535]
kinds: { a: Any, b: Bool, n: Number, d: Duration } = { a = [], b = true, n = 0.5, d = "1h30m" }
choices: List(one_of(["a", 1]) | true) = ["a", 1, true]
union: List(String | List(Int) | { n: Int ?= 1 }) = ["a", [1], {}]
sibling = { memory = 256, memory_max: >= memory = 256 }
custom: satisfies("even", fn(n) => n % 2 == 0) = 4
no_value: { any: Any, note: String?, list: List(Int), map: Map(Int), record: { n ?= 1 } }
joined: { r: { a ?= 1 }?, l: List({ a ?= 1 }), m: Map({ a ?= 1 }) }
  & { r: { b ?= 2 }?, l: List({ b ?= 2 }), m: Map({ b ?= 2 }) } = { r.b = 3, l = [{ a = 0, b = 3 }], m.x.b = 3 }
open: { a: Int, .. } = { a = 1, b = 2 }
open_path: { a.b: Int } = { a.b = 1, a.c = 2 }
let seen: { note: String?, n ?= 1 } = {}
added_fields = [keys(seen), "note" in seen, seen == { note = null, n = 1 }, [for v in seen => v]]
optional: { limit: Nat?, update: { canary ?= 0 }? }
optional.limit: <= 10
optional.update.canary: <= 2
let Tree = { value: Int, children: List(Tree) }
recursive: Tree = { value = 1, children = [{ value = 2 }] }
