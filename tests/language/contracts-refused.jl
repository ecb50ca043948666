bool: Bool = "true"
string: String = 1.10
int: Int = 1.5
nat: Nat = -1
duration: Duration = "5 min"
enum: "batch" | "service" = "bacth"
not_nullable: String = null
low: >= 1 = 0
high: < "1m" = "60s"
pattern: !~ ':latest$' = "app:latest"
element: List(Int) = [1, "2"]
entry: Map(Int) = { a = 1, b = "2" }
key: { [name: =~ '^[A-Z]+$']: Int } = { lower = 1 }
record: { a: Int } = [1]
definition: { kind = "a" } = { kind = "b" }
required: { limit: Nat? } = {}
required.limit: != null
separately: { a ?= 1 } = { a = 2 }
separately: { b ?= 1 }
two_records: { a: Int } | { b: Int } = { a = 1 }
no_value: Int
