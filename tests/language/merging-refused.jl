numbers = { n = 1, n = 2 }
lists = { tags = ["a"] } & { tags = ["b"] }
shapes = { r.a = 1, r = 2 }
nulls = { r = { a = 1 } } & { r = null }
append_to_text = { tags = "a", tags += ["b"] }
append_text = { tags += "a" }
