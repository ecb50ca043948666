let lib = import "lib.jl"
let web = fn(app) => lib.web("shop", { image = "shop:1" } & app)

test."a host gets a route" = {
  actual = web({ host = "example.com" }).service.shop.tags
  expected = ["traefik.enable=true", "traefik.http.routers.shop.rule=Host(`example.com`)"]
}
test."memory may double" = {
  actual = web({ memory = 100 }).task.app.resources.memory_max
  expected = 200
}
test."logging tags each service" = {
  actual = (web({}) & lib.logging).service.shop.tags
  expected = ["logged"]
}
test."refuses too little memory" = { actual = web({ memory = 16 }), fails = "must be at least 32" }
test."the policy refuses latest" = {
  actual = { job.a.group.b = lib.web("shop", { image = "shop:latest" }) } & import "../policy.jl"
  fails = ":latest$"
}
test."each service that is used gets a variable" = {
  actual = lib.addresses({ DB_ADDR = "postgres", CART_ADDR = "cart" })
  snapshot = true
}
