# jobc eval --error-format short --var token=hunter2 --var short=hunter3
var.token: Secret
var.short: Secret & =~ '^.{20,}$'
let secret = fn(text: Secret) => text
direct: Int = var.token
interpolated: Duration = "Bearer \(secret("hunter4"))"
added: Duration = "a" + secret("hunter5")
upper: Duration = std.upper(var.token)
encoded: Duration = std.base64(var.token)
joined: Duration = std.join([var.token, "b"], ",")
split: Duration = std.split(var.token, "t")[0]
json: Duration = std.to_json({ a = var.token })
in_a_list: Int = [var.token]
conflict = { a = var.token, a = "other" }
as_a_key: {} = { "\(var.token)" = 1 }
as_an_index = { a = 1 }[var.token]
in_a_path = { "\(var.token)".n: Int = "x" }
as_a_pattern = "a" =~ var.token + "("
parsed = std.parse_json(var.token)
failed = std.fail("bad \(var.token)")
near_miss: "hunter22" | "b" = var.token
from_keys: Int = keys({ "\(var.token)" = 1 })[0]
assert false else "the token is \(var.token)"
