var.tag: String ?= "1"
