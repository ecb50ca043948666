var.tag: String ?= "1.0"
a = "a:\(var.tag)"
