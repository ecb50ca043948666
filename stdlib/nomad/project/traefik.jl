# What Traefik makes of all the jobs' tags together.

let lists = import "../../std/lists.jl"
let records = import "../../std/records.jl"
let strings = import "../../std/strings.jl"
let rules = import "../rules.jl"
let entries = import "entries.jl"
let names = import "names.jl"

## Two services' tags define a Traefik router, middleware or service of one name in different ways. Traefik
## drops it. Routers with equal tags differ too, if each leads to its own service.
##   both in a group: network.port.http = {}
##   both: service.shop = { port = "http", tags = ["traefik.http.routers.web.rule=Path(`/shop`)"] }
##   wrong: service.cart = { port = "http", tags = ["traefik.http.routers.web.rule=Path(`/cart`)"] }
##   right: service.cart = { port = "http", tags = ["traefik.http.routers.cart.rule=Path(`/cart`)"] }
let redefinition = rule("traefik-name-clash", "warn")

## A Traefik router names a middleware, a service or a certificate resolver that nothing defines. Traefik
## disables the router, or gets no certificate for it.
##   both in a group: network.port.http = {}
##   both: service.shop.port = "http"
##   both: service.shop.tags = [
##   both:   "traefik.http.middlewares.squeeze.compress=true"
##   wrong:   "traefik.http.routers.shop.middlewares=sqeeze"
##   right:   "traefik.http.routers.shop.middlewares=squeeze"
##   both: ]
let undefined = rule("undefined-traefik-name", "warn")

let nouns = { routers = "router", services = "service", middlewares = "middleware" }

let address = fn(it, name) => entries.key([it.provider, it.protocol, it.kind, name])

let is_final = fn(text) => entries.is_known(text) && !rules.is_interpolated(text)

# The settings that must agree. Traefik pools the servers of a service, and `passhostheader` is on by default.
let compared = fn(it) => records.filter_fields(
  it.settings,
  fn(key, value) => !strings.starts_with(key, "loadbalancer.server.") && [key, value] != ["loadbalancer.passhostheader", true]
)

let is_comparable = fn(it) =>
  it.is_implied == false
  && is_final(it.name)
  && it.settings != null
  && !(null in values(it.settings))
  && is_final(entries.key(it.settings))

let clash = fn(one, other) => (
  let mine = compared(one.it),
  let theirs = compared(other.it),
  let key = lists.find(keys(mine) + keys(theirs), fn(key) => records.get(mine, key) != records.get(theirs, key)),
  entries.finding(
    one,
    redefinition(
      "defines the \(nouns[one.it.kind]) `\(one.it.name)`, which \(entries.job_of(other, one)) defines "
      + "with another `\(key)`, so Traefik drops it",
      "give one of them another name, or make them agree"
    ),
    other,
    "the other definition"
  )
)

# Each definition is compared with the first of each earlier kind.
let clashes_in = fn(same) => (
  let all = [for i, one in same => { index = i, entry = one, text = entries.key(compared(one.it)) }],
  let kinds = entries.few(lists.unique(all, fn(one) => one.text)),
  let clashing = fn(one, other) =>
    other.index < one.index
    && other.text != one.text
    && (other.entry.job.number == one.entry.job.number || entries.are_rivals(other.entry.job, one.entry.job)),
  [
    if len(kinds) > 1 => for one in all =>
      for other in lists.slice([for it in kinds => if clashing(one, it) => it], 0, 1) => clash(one.entry, other.entry)
  ]
)

# Traefik reads each of Nomad's namespaces as a provider of its own.
let clashes = fn(defined) => [
  for same in lists.group_by(
    [for one in defined => if is_comparable(one.it) && entries.are_known([one.job.region, one.job.namespace]) => one],
    fn(one) => entries.key([one.job.region, if one.it.provider == "nomad" => one.job.namespace]) + address(one.it, one.it.name)
  ) => if len(same) > 1 => for found in clashes_in(same) => found
]

let other_provider = { nomad = "consulcatalog", consulcatalog = "nomad" }

let references = fn(jobs, project, defined, used, runs_traefik) => (
  let known = [for one in defined => if is_final(one.it.name) => one],
  let by_address = lists.group_by(known, fn(one) => address(one.it, one.it.name)),
  let slips = names.slips_among([for one in known => if one.it.kind != "routers" => one.it.name]),
  let may_be_hidden = names.hidden_among(
    [for job in jobs => if job.traefik?.defines == null => null] + [for one in defined => one.it.name]
  ),
  let services = entries.of(jobs, fn(job) => job.services),
  let has_tags = fn(one) => lists.any(one.it.tags ?? [], fn(tag) => strings.starts_with(tag ?? "", "traefik.")),
  # Traefik makes a service of one with no tags too, unless it is told not to.
  let plain = [for one in services => if !has_tags(one) => one.it.name],
  let plain_names = lists.group_by(records.compact(plain), str),
  let may_be_plain = names.hidden_among(plain),
  let tagged = lists.group_by([for one in services => if one.it.name != null && has_tags(one) => one], fn(one) => one.it.name),

  let first = fn(use, all) => lists.find(lists.slice(all, 0, 64), fn(one) => project.is_complete || one.job.number == use.job.number),
  let definition = fn(use, it, name) => first(use, entries.under(by_address, address(it, name))),

  let judged = fn(use) => (
    let it = use.it,
    let report = fn(help, other, note) => [entries.finding(
      use,
      undefined("names the \(nouns[it.kind]) `\(it.name)`, which no job's tags define, so Traefik disables the router", help),
      other,
      note
    )],
    let elsewhere = definition(use, { provider = other_provider[it.provider], protocol = it.protocol, kind = it.kind }, it.name),
    let near = lists.find([for name in slips(it.name) => definition(use, it, name)], fn(one) => one != null),
    let replaced = if it.kind == "services" then first(use, entries.under(tagged, it.name)) else null,
    if elsewhere != null then report(
      "write `\(it.name)@\(elsewhere.it.provider)` for that of \(entries.job_of(elsewhere, use))",
      elsewhere,
      "defined under another provider"
    )
    else if near != null then
      report("did you mean `\(near.it.name)`, of \(entries.job_of(near, use))?", near, "nearly that name")
    else if replaced != null then report(
      "the tags of that service in \(entries.job_of(replaced, use)) give it another name or protocol, or turn Traefik off",
      replaced,
      "the service"
    )
    # A project that runs Traefik is likely to hold all the tags.
    else if project.is_complete && runs_traefik then
      report("if a file of Traefik's defines it, write `\(it.name)@file`", null, null)
    else []
  ),

  [
    for use in used =>
      if use.it.kind in nouns && (use.it.provider ?? "") in other_provider
        && !(address(use.it, use.it.name) in by_address)
        && !may_be_hidden(use.it.name)
        && !(use.it.kind == "services" && (
          use.it.name in plain_names || may_be_plain(use.it.name) || use.it.name in (project.cluster?.services ?? [])
        )) =>
        for found in judged(use) => found
  ]
)

let resolvers = fn(used, servers) => (
  let known = lists.unique([for one in servers => for name in one.it.resolvers ?? [null] => name]),
  let lowered = lists.map(known, strings.lower),
  [
    if len(servers) > 0 && entries.are_known(known) => for use in used =>
      if use.it.kind == "resolvers" && !(strings.lower(use.it.name) in lowered) => entries.finding(
        use,
        undefined(
          "names the resolver `\(use.it.name)`, which the Traefik of \(entries.job_of(servers[0], use)) does not define, "
          + "so the router gets no certificate from it",
          if len(known) == 0 then null else "it has `\(strings.join(lists.slice(known, 0, 16), "`, `"))`"
        ),
        servers[0],
        "the task that runs Traefik"
      )
  ]
)

fn(jobs, project) => (
  let defined = entries.of(jobs, fn(job) => job.traefik?.defines),
  let used = [for one in entries.of(jobs, fn(job) => job.traefik?.uses) => if is_final(one.it.name) && one.it.kind != null => one],
  let servers = entries.of(jobs, fn(job) => job.traefik?.servers),
  let knows_servers = project.is_complete && lists.all(jobs, fn(job) => job.traefik?.servers != null),
  clashes(defined)
  + references(jobs, project, defined, used, len(servers) > 0)
  + (if knows_servers then resolvers(used, servers) else [])
)
