let shadow = "let"
bindings_win = { shadow = "field", read = shadow, own = self.shadow }
name = "outer"
nearest = { name = "inner", deep = { read = name } }
passes_over_itself = { name = name + "!" }
path_sees_its_root = { size.a = 1, size.b = size.a + 1 }
order_is_free = { a = b, b = c, let c = 1 }
item_braces = { if true { a = 1, b = self.c }, c = a + 1 }
path_is_no_scope = { inner.name = "x", inner.read = name }
let template = { read = name }
lexical = template & { name = "merged" }
prelude_is_last = { len = 3, read = len }
a-b = 5
hyphens = { a = 3, b = 1, name = a-b, difference = a - b }
let update = { canary: Nat ?= 0 }
contract_passes_over = { update: update? = {} }
let base = { port ?= 80, url = "host:\(port)", env = { PORT = port } }
late = [base, base & { port = 81 }, base with { port = 82 }]
