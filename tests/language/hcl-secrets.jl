# jobc eval --error-format short --var token=1234
var.token: Secret
let token = var.token
converted: Bool = hcl.convert([token, 1], { set = "any" })[1]
upper: Bool = hcl.upper(token)
split: Bool = hcl.split("2", token)[1]
joined: Bool = hcl.join(",", [["a", token]])
number_verb: Bool = hcl.format("%d", [token])
value_verb: Bool = hcl.formatlist("%v", [[{ a = token }]])[0]
replaced: Bool = hcl.regex_replace("a", "a", token)
json: Bool = hcl.jsondecode(hcl.jsonencode([token]))[0]
yaml: Bool = hcl.yamldecode(hcl.yamlencode([token]))[0]
csv: Bool = hcl.csvdecode("a\n\(token)")[0].a
hash: Bool = hcl.sha1(token)
union: Bool = hcl.setunion([[1234], [token]])[0]
bad_yaml = hcl.yamldecode("*\(token)")
bad_key = hcl.at({}, token)
bad_path = hcl.file(token)
bad_pattern = hcl.regex_replace("a", "(\(token)", "")
