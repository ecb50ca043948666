let lib = import "input-library.jl"
var.domain: String ?= "dev.test"
hosts = [var.domain, lib.host("web")]
