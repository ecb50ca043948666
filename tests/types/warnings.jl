let sizes = { small = 128, medium = 512 }
let App = { name: String, host: String?, debug: Bool }
let _compared = fn(app: App, n: Nat) => [app.debug == "true", "1" != n]
let _row = fn(size: "small" | "medium" | "large") => sizes[size]
let _tested = fn(size: "small" | "large") => if size in sizes then sizes[size] else 0
let _lambda = fn(apps: List(App)) => std.map(apps, fn(app) => app.nmae)
let _optional = fn(app: App?) => app?.hots
let unused = 1
let memory = 256
limits = { memory = 512, most = memory * 2 }
passed_on = { memory = memory, most = memory * 2 }
repeated = [for i in range(2) => 0]
keyed = { for name in ["a"] { group.name = 1 } }
merged = { a = 1 } & if true then {} else { b = 1 } & { c = 1 }
