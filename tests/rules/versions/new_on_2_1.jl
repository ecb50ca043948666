# jobc check --error-format short --nomad 2.1
import "support/new.jl"
