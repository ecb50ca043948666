let App = { image: String, count: Nat ?= 1, assert count > 1 else "too few" at count }
let template: App = {}
read_from_a_template = template.count
finished = template & { image = "a", count = 2 }
let unforeseen = std.parse_json('"x"')
let untyped = { good = 1, bad: Int = unforeseen }
only_what_is_read = untyped.good
let _never: Int = unforeseen
let presets: Map(App) = { small = {}, unused = {} }
from_a_table_of_templates = presets.small & { image = "a", count = 2 }
let outer = { inner: App = { count = 1 } }
read_inside_a_template = outer.inner.count
outer_finished = outer with { inner = { image = "a", count = 2 } }
a_default_of_a_schema = { app: App }.app.count
let url = fn(app: { host: String, url: String }) => "http://\(app.host)"
being_computed = { host = "a", url = url(self) }
let sizes: Map(App) = { small = { count = 2 }, large = { count = 4 } }
read_beside_a_template = sizes.small & { image = "a", count = sizes.large.count / 2 }
let listed: List(App) = [{ count = 1 }, { count = 2 }]
chosen_from_templates = [for app in listed => if app.count > 1 => app & { image = "a" }]
