let base = { n: <= 5 = 1, m = 1, assert m < 3 else "m is too large" at m }
contract_holds = base with { n = 6 }
assert_holds = base with { m = 3 }
conflict_on_the_right = base with { n = 2, n = 3 }
conflict_afterwards = (base with { n = 2 }) & { n = 4 }
missing = base with { unset nn }
outside = { a = 1, unset a }
beside_a_merge = base & { unset n }
not_a_record = base with 3
