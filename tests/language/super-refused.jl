outside = { a = super + 1 }
nothing_there = { count = 1 } with { cuont = super + 1 }
no_list = { env = { A = "1" } } with { env += { B = "2" } }
no_number = { n = 1 } with { n -= 1 }
near_miss = { tags = ["debug"] } with { tags -= ["debgu"] }
failed = { n = 9, if n > 5 { fail { rule = "small", message = "is too big" } at n } }
zero: Duration & != "0s" = "0m"
helped: satisfies("even", fn(n) => n % 2 == 0, help = "add 1") = 3
