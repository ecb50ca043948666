let lib = import "support/lib.jl"
fields = [keys(lib), lib.port, lib.greet("you")]
relative_to_the_importer = lib.sibling
yaml = import "support/data.yaml"
toml = import "support/data.toml"
text = import "support/site.conf" as text
filled = std.fill(text, { port = 80, name = "shop" })
data_merges = (import "support/data.yaml" with { copy.port = 81 }).copy.port
evaluated_once = import "support/mixin.jl" & import "./support/../support/mixin.jl"
