# jobc eval --format yaml
let Check = { every: Duration, retries: Nat & std.json_key("max_retries") ?= 3 }
let Service = {
  image: String
  note: String? & std.json_left_out
  entry_point: List(String) & std.json_kept
  ports: Map(Nat) & std.json_converted(fn(ports) => [for host, port in ports => "\(host):\(port)"])
  check: Map(Check)
  more: { .. } & std.json_merged
}
let web = { image = "a", note = "b", ports."80" = 8080, check.up.every = "5s", more.init = true }

plain = std.encode(Service, web)
like_nomad = std.encode(Service, web, keys = "UpperCamelCase", durations = "nanoseconds", maps = "list")
