# jobc check --error-format short --nomad 2.0.5
import "support/new.jl"
