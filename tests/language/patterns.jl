defaults = { *.count ?= 1, a = {}, b.count = 2 }
keyed = { [key].name = key, a = {} } & { b = {} }
creates_nothing = { job.*.priority ?= 60 }
nested = { [outer].[inner].path = "\(outer)/\(inner)", a.x = {}, b.y = {} }
checked_keys: { [name: =~ '^[A-Z]+$']: Int } = { A = 1 }
appends = { *.tags += ["all"], a.tags = ["own"], b = {} }
contracts = { *: { port: Nat ?= 80 }, a = {} }
computed = { *.n ?= 0, for name in ["a", "b c"] { "\(name)" = {} } }
reaches_what_a_contract_adds: { a = {}, .. } = { *.n ?= 1 }
