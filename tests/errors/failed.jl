let size = fn(plan) => if plan == "small" then 1 else std.fail("there is no plan \(plan)")
count = size("huge")
