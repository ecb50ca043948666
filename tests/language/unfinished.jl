let App = { image: String, count: Nat ?= 1, assert count > 1 else "too few" at count }
let template: App = {}
read_from_a_template = template.count
finished = template & { image = "a", count = 2 }
let unforeseen = std.parse_json('"x"')
let broken: { good: Int, bad: Int } = { good = 1, bad = unforeseen }
only_what_is_read = broken.good
let never: Int = unforeseen
let url = fn(app: { host: String, url: String }) => "http://\(app.host)"
being_computed = { host = "a", url = url(self) }
