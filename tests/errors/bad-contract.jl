let even = fn(n) => n % 2 == 0
count: even = 2
