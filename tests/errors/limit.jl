let count = fn(n) => 1 + count(n + 1)
total = count(0)
