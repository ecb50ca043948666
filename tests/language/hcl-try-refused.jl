# jobc eval --error-format short
var.tag: hcl.Value
missing_input = hcl.try([{ a = [var.tag] }, "latest"])
impure = hcl.can(hcl.uuidv4())
last_failure = hcl.try([hcl.number("a"), hcl.bool("b")])
cycle = hcl.try([self.cycle, 1])
