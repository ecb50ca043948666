import "support/new.jl"
