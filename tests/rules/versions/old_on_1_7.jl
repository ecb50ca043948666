# jobc check --error-format short --nomad 1.7
import "support/old.jl"
