let Row = { n: Nat, name: String, assert n < 5 else "is too big" at n }
let read = fn(row: Row) => row.n
parameter = read({ n = 6, name = "a" })
required = read({ n = 1 })
let one: Row = { n = 7, name = "a" }
binding = one.name
let rows: List(Row) = [{ n = 8, name = "a" }]
element = [for row in rows => row.name]
let table: Map(Row) = { a = { n = 1, name = "a" }, b = { n = 9, name = "b" } }
row_beside = table.a.n
through_std = (let row: Row = { n = 10, name = "a" }, std.get(row, "n"))
