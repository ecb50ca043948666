# Each of these is correct, though a checker could think otherwise.
let sizes = import "support/sizes.json"
let S = { update: { canary: Nat ?= 0 }?, mode: "a" | "b" ?= "a", n: Nat? }
let has_update = fn(s) => s.update != null
let tests = fn(s: S) => [
  if s.update != null then s.update.canary else 0
  if s.update == null then 0 else s.update.canary
  if !(s.update == null) then s.update.canary else 0
  s.update == null || s.update.canary > 0
  s.update?.canary ?? 0
  if has_update(s) then s.update.canary else 0
  if (s.update?.canary ?? 0) > 0 then s.update.canary else 0
  [if s.n != null => s.n + 1]
  s.mode in ["a", "b"]
]
let items = fn(s: S) => {
  let update = s.update
  let is_set = update != null
  let canary = update.canary
  if is_set { x = canary }
}
let asserted = fn(s: S) => {
  assert s.n != null else "needs `n`"
  next = s.n + 1
}
let Template = { name = null, size = "small", db = {}, url = "\(name):\(db.port + size)" }
let Task: { driver: String, args: List(String) } = { driver = null, note = 1 } with {
  driver = "exec"
  unset note
}
let either = fn(is_text) => if is_text then "a" else 1
let enabled = false
let certificate = null
let replicas = 0
let rows = [{ name = "a" }, { name = "b", port = 1 }]
let count_down = fn(n) => if n == 0 then [] else [n] + count_down(n - 1)
let Tree = { value: Nat, left: Tree? }
let Wide = { a: Nat } & { b: Nat }

narrowing = [tests({}), items({}), asserted({ n = 1 })]
overridden = [(Template with { name = "a", size = 1, db.port = 1 }).url, Task]
by_argument = [either(true) + "b", either(false) + 1]
placeholders = {
  if enabled { file = certificate + ".pem" }
  if replicas > 0 { count: >= 1 = replicas }
  if sizes.tls.enabled { key = sizes.tls.key }
  if "large" in sizes { large = sizes.large }
}
ports = [for row in rows => if "port" in row => row.port]
recursive = count_down(2)
tree: Tree = { value = 1, left.value = 2 }
wide: Wide = { a = 1, b = 2 }
tried = hcl.try([sizes.none, 1])
plain = "staging" == "production"

let Db = { db: { host: String }, url = "\(db.host):\(db.port)" }
let Extended = Db & { db: { port: Nat } = { host = "a", port = 1 }, name = db.host }
let Demanding = S & { update: != null }
let Ruled = { v: Nat?, assert v != null else "needs `v`" }
let when = fn(holds, value) => if holds then value else {}
let _unused = [
  fn(s: Demanding) => s.update.canary
  fn(s: Ruled) => s.v + 1
  fn(x: { a: List(Nat), b: Nat }?) => [for k in x?.a ?? [] => k + x.b]
  fn(a: Nat?, b: Nat?) => if a == null && b == null then 0 else if a == null then b + 1 else a
  fn(x: Nat?) => { a = x, b = if a != null then x + 1 else 0 }
  fn(x: Nat?) => { on = x != null, b = if self.on then x + 1 else 0 }
  fn(x: Nat?) => when(x != null, { a = x + 1 })
  fn(): stanza.task => { if self.driver == "java" { config.jvm_options += ["-X"] } } & { driver = "exec" }
]
extended: Extended = {}
