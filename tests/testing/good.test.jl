let lib = import "lib.jl"
test."has two copies" = { actual = lib.web({ image = "a" }).count, expected = 2 }
test."by rule" = { actual = lib.web({ image = "a", count = 9 }), fails = "few" }
test."by message" = { actual = lib.web({ image = 1 }), fails = "must be a string" }
test."whole" = { actual = lib.web({ image = "a" }), snapshot = true }
