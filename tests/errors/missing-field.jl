let Server = { host: String, port: Nat }
server: Server = { host = "a" }
