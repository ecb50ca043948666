# jobc eval --error-format short
name = upper("a")
region = local.region
on = True
nothing = nil
tag: string = "x"
encoded = jsonencode({})
