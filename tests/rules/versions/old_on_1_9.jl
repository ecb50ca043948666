# jobc check --error-format short --nomad 1.9
import "support/old.jl"
