arithmetic = [1 + 2 * 3, (1 + 2) * 3, 10 - 3 - 2, 12 / 3 / 2, -2 * -3]
joined = ["a" + "b", [1] + [2]]
fallback = [null ?? 1 + 1, false ?? true, null ?? null ?? 3, null ?? 1 == 1]
logic = [true || false && false, !true || true, 1 < 2 && 2 < 3]
short_circuit = [false && 1 / 0 == 1, true || 1 / 0 == 1, 1 ?? 1 / 0]
equality = [{ a = 1, b = [2] } == { b = [2], a = 1 }, [1, 2] == [2, 1], "1" == 1, null != false]
patterns = ["v12" =~ '^v\d+$', "app:latest" !~ ':latest$']
membership = [2 in [1, 2], "a" in { a = null }, "b" in { a = 1 }, { a = 1 } in [{ a = 1 }]]
durations = ["90s" < "2m", "1h" >= "60m", "1h" == "60m"]
let record = { a = null, b.c = [10, 20] }
access = [record.b.c[1], record["b"]["c"][0], record.a?.c, record?.missing, record?.b?.c]
merge_before_with = { a = 1 } & { b = 2 } with { a = 3 } with { b = 4 }
