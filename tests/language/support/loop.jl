import "loop.jl"
