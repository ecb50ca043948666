let replicas = fn(n: Nat, zone: "a" | "b" ?= "a") => n
let plain = fn(a) => a
let _unused = [
  replicas("three")
  replicas(1, zone = "c")
  replicas(1, zome = "a")
  replicas()
  plain(1, 2)
  len(3)
  range(1, 2, 3)
  std.upper(5)
  std.jion(["a"])
  "text"(1)
]
let _bad_default = fn(port: Nat ?= "http") => port
let _bad_result = fn(up: Bool): String => if up then "up" else 0
a = 1
