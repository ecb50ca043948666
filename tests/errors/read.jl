lib = import "support/absent.jl"
