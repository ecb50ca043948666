let web = fn(name: String, port: Nat ?= 80, url ?= "\(name):\(port)") => url
positional = [web("a"), web("a", 81)]
named = [web("a", port = 82), web(port = 83, name = "b")]
let adder = fn(a) => fn(b) => a + b
closure = adder(1)(2)
let even = fn(n) => if n == 0 then true else odd(n - 1)
let odd = fn(n) => if n == 0 then false else even(n - 1)
mutual = even(10)
let Server = { host: String, port: Nat ?= 80 }
let port_of = fn(server: Server) => server.port
argument_gets_defaults = port_of({ host = "a" })
let server = fn(name): Server => { host = name }
result_gets_defaults = server("a")
result_stays_open_to_merging = server("a") & { port = 81 }
