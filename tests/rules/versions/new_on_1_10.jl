# jobc check --error-format short --nomad 1.10
import "support/new.jl"
