let replicas = fn(n: Nat) => n
let _unused = [
  fn(g: stanza.group) => g with { cuont = 1 }
  fn(t: stanza.task) => t & { resources.cpu = "a" }
  fn(t: stanza.task): stanza.group => t
  fn(a: { n: String }): { n: Nat } => a
  fn(e: "x" | "y"): "a" | "b" => e
  fn(names: List(String)): List(Nat) => names
  fn(n: Nat?) => replicas(n)
  fn(x: { a: Nat }?) => x?.a + 1
  { app: { port: Nat }, url = app.prot }
  var.evn
]
var.env: String ?= "a"
