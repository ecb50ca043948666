# A file that imports another may change its default.
import "../errors/support/input-a.jl" & { var.tag ?= "2.0", own = var.tag }
