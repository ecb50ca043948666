let size = fn(env) => {
  if env == "production" { count = 3 } else if env == "staging" { count = 2 } else { count = 1 }
}
branches = [size("production"), size("staging"), size("test")]
let base = { public ?= false, if public { port = 443 } }
condition_is_late = [base, base & { public = true }]
chained = { if b { c = 1 }, if a { b = true }, a = true }
loops = {
  for name, port in { http = 80, admin = 9000 } {
    let label = "port-\(name)"
    "\(label)" = port
    all += [port]
  }
}
source_is_late = { n ?= 1, for i in range(n) { worker."w\(i)" = i } } & { n = 2 }
body_counts_as_empty = { a = 1, if !("b" in self) { c = 2 } }
order = { a = 1, if true { b = 2 }, c = 3 }
quoted = { a."b.c"."" = 1 }
