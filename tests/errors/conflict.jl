let base = { count = 1 }
web = base & { count = 2 }
