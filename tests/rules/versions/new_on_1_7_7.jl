# jobc check --error-format short --nomad 1.7.7
import "support/new.jl"
