let S = { update: { canary: Nat }?, port: Nat? }
let _canaries = fn(s: S) => s.update.canary
let _wrong_test = fn(s: S) => if s.port != null then s.update.canary else 0
let _wrong_side = fn(s: S) => if s.port == null then s.port + 1 else 0
a = 1
