import "support/input-a.jl" & import "support/input-b.jl" & {
  var.domain ?= "dev.test"
  hosts = (import "support/input-app.jl" with { var.domain = "example.com" }).hosts
}
