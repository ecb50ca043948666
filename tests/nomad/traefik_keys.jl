# Lines for `traefik.txt` that set every key of the schema. The router uses none of what they define,
# so it works as long as Traefik knows each key and takes its kind of value.

let tries = [["10.0.0.1"], true, "1s", 1]

let value_for = fn(contract) => (
  let value = std.find(std.alternatives(contract), std.is_string)
    ?? std.find(tries, fn(it) => std.accepts(contract, it)),
  if std.is_list(value) then value[0] else value
)

let tags = fn(path, schema) => std.flat_map(std.describe(schema), fn(field) => (
  let inner = field.block ?? std.find(std.alternatives(field.contract), std.is_record),
  let key = "\(path).\(field.name)",
  if field.form == "attribute" && field.kind == "map" then ["\(key).a.b=1"]
  else if inner == null then ["\(key)=\(value_for(field.contract))"]
  else tags(key + std.get({ keyed = ".NAME-all", blocks = "[0]" }, field.form, ""), inner)
))

let rest = [
  "traefik.http.routers.NAME.service=noop@internal"
  "traefik.http.services.NAME-all.loadbalancer.server.weight=1"
  "traefik.tcp.routers.NAME-all.rule=HostSNI(`*`)"
  # Traefik would run the health check of a service that a router uses.
  "traefik.tcp.routers.NAME-all.service=none"
]

std.join(
  [
    for tag in tags("traefik", traefik.Config) => if tag !~ '\.(enable|rule|tcp\.routers\.NAME-all\.service)=' =>
      std.join(rest + [std.replace(tag, "statusrewrites.a.b", "statusrewrites.404")], "  ")
  ],
  "\n"
)
