let compose = import "compose.jl"
let with_web = fn(web) => compose.file({ name = "a", service.web = { image ?= "web:1" } & web })

test."a port is published under its own number" = {
  actual = with_web({ port.http.to = 80 }).services.web.ports
  expected = ["80:80"]
}
test."refuses latest" = { actual = with_web({ image = "web:latest" }), fails = "with a version" }
test."refuses an unknown service" = { actual = with_web({ after = ["db"] }), fails = "known-service" }
test."the shop" = { actual = import "shop.jl", snapshot = true }
