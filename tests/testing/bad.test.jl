let lib = import "lib.jl"
let token: Secret = "hunter2"
test."differs" = { actual = lib.web({ image = "a" }).env, expected = { IMAGE = "b", PORT = 80 } }
test."secret" = { actual = { a = token, b = 1 }, expected = { a = "other", b = 1 } }
test."text" = { actual = "a\nb\n", expected = "a\nc\n" }
test."does not fail" = { actual = lib.web({ image = "a" }), fails = "few" }
test."fails otherwise" = { actual = lib.web({ count = 1 }), fails = "few" }
test."misspelt" = { actual = 1, expect = 1 }
test."no expectation" = { actual = 1 }
