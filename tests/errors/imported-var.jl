let base = import "support/base.jl"
image = "shop:\(base.var.tag)"
