host = fn(name) => "\(name).\(var.domain)"
