var.tag: String
image = "shop:\(var.tag)"
