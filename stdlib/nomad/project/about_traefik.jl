# The part of `about.jl` for Traefik: what a job's tags define and use, and the Traefiks that it runs.

let lists = import "../../std/lists.jl"
let patterns = import "../../std/patterns.jl"
let strings = import "../../std/strings.jl"
let read = import "../../traefik/read.jl"

let is_for_traefik = fn(tag) => strings.starts_with(tag, "traefik.") || strings.starts_with(tag, "${")

let providers = { nomad = "nomad", consul = "consulcatalog" }

# One list of tags. A definition with no name stands for those that cannot be known.
let of_tags = fn(service, written, path, filled) => {
  let own = providers[service.about.provider]
  let tags = [for tag in written => filled(tag, service.place)]
  let found = if lists.any(tags, is_for_traefik) then read(tags, service.about.name) else null
  let is_read = builtin.or_null(found == null || found.is_complete && len(found.defines) >= 0) ?? false
  let is_on = is_read && found != null && found.enable != false

  defines = [
    if !is_read =>
      { provider = own, protocol = null, kind = null, name = null, is_implied = null, settings = null, at = path }
    if is_on => for it in found.defines => {
      provider = own
      protocol = it.protocol
      kind = it.kind
      name = it.name
      is_implied = it.index == null
      settings = { for setting in it.settings { "\(setting.key)" = setting.value } }
      at = path + [if it.index != null => it.index]
    }
  ]
  uses = [
    if is_on => for it in builtin.or_null(found.uses) ?? [] => {
      provider = it.provider ?? own
      protocol = it.protocol
      kind = it.kind
      name = it.name
      at = path + [it.index]
    }
  ]
}

let of_service = fn(service, filled) => (
  let start = service.place.at + ["service", service.key],
  let sidecar = service.block.connect?.sidecar_service,
  [
    of_tags(service, service.block.tags, start + ["tags"], filled)
    if sidecar != null => of_tags(service, sidecar.tags, start + ["connect", "sidecar_service", "tags"], filled)
  ]
)

let runs_traefik = fn(task) => (
  let program = builtin.or_null(str(task.config?.image ?? task.config?.command ?? "")),
  if program == null then task.name == "traefik"
  else strings.contains(program, "traefik") && program =~ '(^|/)traefik([:@][^/]*)?$'
)

let named = fn(text, pattern) =>
  [for found in patterns.find_all(text, pattern) => patterns.captures(found, pattern)[1]]

# The resolvers in a Traefik's flags, variables and templates, or null if its settings may be elsewhere.
let resolvers_of = fn(task) => (
  let files = [for file in task.template => file.data],
  let text = strings.join([str(task.config?.args ?? "")] + keys(task.env) + files, "\n"),
  let found = named(text, '(?i)certificatesresolvers\."?([\w-]+)')
    + [for name in named(text, 'CERTIFICATESRESOLVERS_([^_\s]+)_') => strings.lower(name)]
    + named(text, '([\w-]+)["\x27]?:[\s{]*(?:#.*\s*)*"?(?:acme|tailscale)"?:'),
  let is_hidden = null in files
    || text =~ '(?i)certificatesresolvers[._"]+[\w-]*[${]|\}["\x27]?:\s*acme:|(?m)^\s*\{\{-?\s*(key|file)'
    || len(files) == 0 && text =~ '(?i)configfile'
    || len(found) == 0 && (text =~ '(?i)certificatesresolvers' || text !~ '(?i)providers[._:\]]'),
  if is_hidden then null else lists.unique(found)
)

fn(services, tasks, filled) => {
  let all = [for service in services => for it in of_service(service, filled) => it]
  defines = [for tags in all => for it in tags.defines => it]
  uses = [for tags in all => for it in tags.uses => it]
  servers = [for it in tasks => if runs_traefik(it.task) => { resolvers = resolvers_of(it.task), at = it.at }]
}
