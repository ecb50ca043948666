missing = import "support/lbi.jl"
folder = import "support"
unknown_kind = import "support/site.conf"
no_library = import "@platform/lib.jl"
private = (import "support/lib.jl").private
unfilled = std.fill(import "support/site.conf" as text, { port = 80 })
endless = import "support/loop.jl"
