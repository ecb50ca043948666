let web = fn(name, port ?= 80) => "\(name):\(port)"
address = web("shop", prot = 81)
