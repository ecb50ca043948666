# jobc eval --error-format short
let A = { host?: string }
let B = { tag: String | *"1.0" }
let f = fn(n: Nat) -> Nat => n
let C = { tags: string[] }
let D = { tags: [...string] }
let E = { name!: String }
let F = { a: Nat, ... }
let G = { port = Nat ?= 80 }
const x = 1
function g(x) { x }
interface App { name: String }
same = 1 === 1
loop = { for k, v in { a = 1 } : k => v }
lets = (let a = 1 a)
