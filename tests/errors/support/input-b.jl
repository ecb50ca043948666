var.tag: String ?= "7.7"
b = "b:\(var.tag)"
