# jobc check --error-format short --nomad 1.11
import "support/old.jl"
