let lib = import "support/lib.jl"
let sizes = import "support/sizes.json"
let settings = { port = 80, db.host = "db" }
let pair = fn(x) => { left = x, right = x }
let _unused = [
  settings.prot
  settings.db.hots
  settings.port + "/tcp"
  (settings with { tls = true }).tsl
  pair(1).lfet
  pair("a").left * 2
  lib.web({ image = "a", prot = 80 })
  lib.wbe
  sizes.smal
  std.map([1], pair)[0].rihgt
]
a = 1
