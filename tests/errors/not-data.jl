double = fn(n) => n * 2
