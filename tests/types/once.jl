# Evaluation finds each of these too.
let replicas = fn(n: Nat) => n
let twice = fn(name: String) => name * 2
let S = { update: { canary: Nat }? }
let canaries = fn(s: S) => s.update.canary
let word = "many"

a = replicas("three")
b = twice("b")
c = canaries({})
d: Nat = word
e: { port: Nat } = { port = 1, prot = 2 }
f = replicas(1, 2)
let pass_on = fn(s: String) => replicas(s)
let give_back = fn(s: String): Nat => s
g = pass_on("g")
h = give_back("h")
