let web = fn(name: String, port: Nat ?= 80) => name
too_many = web("a", 1, 2)
too_few = web()
misspelt = web("a", prot = 1)
twice = web("a", name = "b")
unused_argument = web("a", -1)
let host = fn(server: { host: String, port: Nat ?= 80 }) => server.host
unread_field = host({ host = "a", port = "80" })
unknown_field = host({ host = "a", prot = 80 })
let count = fn(): Nat => "three"
result = count()
