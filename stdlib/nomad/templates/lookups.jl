# The functions that ask the node or the cluster, and how a sample answers them. They are declared as
# in `functions.jl`, with these besides:
#
#   asks            takes the `world` of `running.jl` and the arguments, and gives an answer
#   exists          whether the task waits for the result, which is therefore never empty
#   is_secret       whether the result is masked on a terminal
#   is_at_hand      whether the node has it before its first run of the template, which has no other data
#   takes_blank     whether an empty name asks for nothing, and always gives what that first run gets
#   has_default     whether that first run gets the last argument. A type `T?` has no value then.
#   names_variable  whether its first argument is the name of one of the task's variables
#
# An answer has the `value`, or null for a placeholder. It may have `lacks`, the warning that the
# sample has nothing for it; `refusal`, an objection; and `entry`, which makes its part of a new sample.

let lists = import "../../std/lists.jl"
let patterns = import "../../std/patterns.jl"
let records = import "../../std/records.jl"
let strings = import "../../std/strings.jl"
let versions = import "../versions.jl"
let go = import "text.jl"

let waits = fn(what) => "reads \(what), which the sample lacks: the node would wait for it"
let blank = fn(what) => "reads \(what), which the sample lacks: the node would write a blank"

let section = fn(world, name) => world.sample[name] ?? {}
let before = fn(text, marks) => patterns.regex_replace(text, "[\(marks)].*", "")
let bare = fn(path) => hcl.trim(strings.trim(path), "/")

# A record with null at the end of each path.
let skeleton = fn(paths) => {
  for name, all in lists.group_by([for path in paths => if path != [] => path], lists.first) {
    "\(name)" = (
      let inner = skeleton([for path in all => lists.slice(path, 1)]),
      if len(inner) == 0 then null else inner
    )
  }
}

# The node

let environment = fn(world, name, otherwise) => (
  let found = world.env(name),
  if found != false then { value = found ?? otherwise }
  else {
    lacks = "reads `\(name)`, which only the node knows, and the sample's `node` lacks"
    entry = fn(_) => { node."\(name)" = null }
  }
)

env = {
  is = "(name string) string"
  is_at_hand = true
  names_variable = true
  asks = fn(world, name) => environment(world, name, "")
}
envOrDefault = {
  is = "(name string, default string) string"
  is_at_hand = true
  names_variable = true
  asks = environment
}
mustEnv = {
  is = "(name string) string"
  is_at_hand = true
  names_variable = true
  exists = true
  asks = fn(world, name) => environment(world, name, "") & {
    refusal = if world.env(name) in [null, ""] then "the name of a variable that is empty" else null
  }
}
file = {
  is = "(path string) string"
  asks = fn(_, path) => { lacks = "reads the file \"\(path)\" on the node, which is not rendered" }
}

# Services

let word = "[A-Za-z0-9_-]"
let service_name = "([A-Za-z0-9_=:.-]+\\.)?\(word)+"
let place = "[A-Za-z0-9_.-]+"
let health = "(any|passing|warning|critical|maintenance|)"

let bad_service = fn(rest, form) =>
  go.unless("^\(service_name)\(rest)$", "a name that is not that of a service", "write it as \(form)")
let bad_nomad_service = bad_service("(@\(place))?", "`name` or `tag.name`")
let bad_consul_service = bad_service(
  "(\\?[A-Za-z0-9_=&-]+)?(@\(place))?(~\(place))?(\\|\(health)(,\(health))*)?",
  "`name` or `tag.name`, and then `@datacenter` or `|any` if you need them"
)

let tags_of = fn(instance) => lists.sort(instance.tags)

# Without a sample of services, each has one instance, so that its part of the template shows.
let instances = fn(world, query) => {
  let parts = strings.split(before(query, "?@~|"), ".")
  let name = lists.last(parts)
  let tag = strings.join(lists.slice(parts, 0, -1), ".")
  let tagged = if tag == "" then [] else [tag]
  let known = records.get(section(world, "services"), name)
  let stand_in = { address = null, port = null, tags = tagged }
  let wants_passing = query !~ '\|' || query =~ '\|.*(any|passing)|\|$'
  let all = known ?? if world.sample.services == null then [stand_in] else []

  value = [
    for it in all => if wants_passing && (tag == "" || tag in it.tags) => {
      Name = name
      Address = it.address
      Port = it.port
      Tags = tags_of(it)
      ServiceMeta = it?.meta
      Status = "passing"
    }
  ]
  lacks = if known == null then blank("the service \"\(name)\"") else null
  entry = fn(_) => { services."\(name)" = [stand_in] }
}

let catalog = fn(world, _) =>
  if world.sample.services == null then { lacks = blank("the list of services") }
  else {
    value = [
      for name in lists.sort(keys(world.sample.services)) => {
        Name = name
        Tags = lists.sort(lists.unique(lists.flat_map(world.sample.services[name], tags_of)))
      }
    ]
  }

let is_text = fn(value) => value == null || builtin.kind(value) == "string"
let joined = fn(parts) => if null in parts || parts == [] || parts[0] == "" then null else strings.join(parts, "|")

nomadService = {
  is = "(query ...any) []NomadService"
  refuses = fn(query) =>
    if len(query) == 1 && is_text(query[0])
      || len(query) == 3 && builtin.kind(query[0] ?? 1) == "number" && is_text(query[1]) && is_text(query[2])
    then bad_nomad_service(lists.last(query))
    else { given = "the wrong arguments", help = "it takes a name, or a count, a key and a name" }
  # Which instances Nomad picks for a key depends on their IDs.
  asks = fn(world, query) => (
    let found = instances(world, lists.last(query)),
    if len(query) == 1 || len(found.value) <= 1 then found
    else { lacks = "picks among the instances of a service, which is not rendered" }
  )
}
service = {
  is = "(query ...string) []Service"
  refuses = fn(query) => bad_consul_service(joined(query))
  takes_blank = true
  asks = fn(world, query) => instances(world, joined(query))
}
connect = service
nomadServices = { is = "(region ...string) []CatalogEntry", asks = catalog }
services = { is = "(datacenter ...string) []CatalogEntry", asks = catalog }

# Nomad's variables

let variable_path = fn(query) => bare(before(query, "@"))
let variable_at = fn(world, query) => records.get(section(world, "variables"), variable_path(query))
let with_items = fn(query) => fn(reads) => { variables."\(variable_path(query))" = skeleton(reads) }

nomadVar = {
  # A pointer cannot be read before the variable is fetched. consul-template 0.42 gives a plain map.
  is = if versions.before("2.0.0") then "(path string) *Items" else "(path string) Items"
  exists = true
  is_secret = true
  takes_blank = true
  refuses = go.unless(
    '^\s*[A-Za-z0-9_~/-]*(@.*)?\s*$',
    "a path that no variable can have",
    "a path has only letters, digits, `-`, `_`, `~` and `/`; to put a value in one, use `printf` and `env`"
  )
  asks = fn(world, query) => {
    let items = variable_at(world, query)
    value = if len(items ?? {}) == 0 then null else { for key, it in items { "\(key)" = { Key = key, Value = it } } }
    lacks = if value == null then waits("the variable \"\(variable_path(query))\"") else null
    entry = with_items(query)
  }
}
nomadVarExists = {
  is = "(path string) bool"
  takes_blank = true
  asks = fn(world, query) => {
    value = if world.sample.variables == null then null else variable_at(world, query) != null
    entry = with_items(query)
  }
}
nomadVarList = {
  is = "(prefix ...string) []Metadata"
  asks = fn(world, prefix) =>
    if world.sample.variables == null then { lacks = blank("a list of variables") }
    else {
      let start = strings.trim_prefix(before(strings.join(prefix), "@"), "/")
      value = [
        for path in lists.sort(keys(world.sample.variables)) => if strings.starts_with(path, start) =>
          { Path = path, Namespace = world.env("NOMAD_NAMESPACE") }
      ]
    }
}
nomadVarListSafe = nomadVarList

# Consul's keys

let key_path = fn(query) => strings.trim_prefix(before(query, "?@"), "/")
let key_at = fn(world, query) => records.get(section(world, "keys"), key_path(query))
let with_key = fn(query) => fn(_) => { "keys"."\(key_path(query))" = null }

let pairs = fn(is_shallow) => {
  is = "(prefix string) []KeyPair"
  takes_blank = true
  asks = fn(world, query) => {
    let folder = strings.trim_suffix(key_path(query), "/") + "/"
    let all = section(world, "keys")
    value = if world.sample.keys == null then null else [
      for path in lists.sort(keys(all)) => if strings.starts_with(path, folder) =>
        for name in [strings.trim_prefix(path, folder)] =>
          if name =~ (if is_shallow then '^[^/]+$' else '[^/]$') => { Path = path, Key = name, Value = all[path] }
    ]
    lacks = if value == null then blank("the keys under \"\(folder)\"") else null
    entry = fn(_) => { "keys"."\(folder)example" = null }
  }
}

key = {
  is = "(path string) string"
  takes_blank = true
  asks = fn(world, query) => {
    value = key_at(world, query)
    lacks = if value == null then waits("the key \"\(key_path(query))\"") else null
    entry = with_key(query)
  }
}
keyOrDefault = {
  is = "(path string, default string) string"
  has_default = true
  asks = fn(world, query, default) => {
    value = if key_at(world, query) in [null, ""] then default else key_at(world, query)
    entry = with_key(query)
  }
}
keyExists = {
  is = "(path string) bool"
  asks = fn(world, query) => {
    value = if world.sample.keys == null then null else key_path(query) in world.sample.keys
    entry = with_key(query)
  }
}
ls = pairs(true)
safeLs = ls
tree = pairs(false)
safeTree = tree

# Vault

secret = {
  is = "(path_and_parameters ...string) Secret?"
  exists = true
  is_secret = true
  takes_blank = true
  refuses = fn(words) =>
    if lists.first(words + [null]) == "" then "an empty path"
    else if lists.all(lists.slice(words + [""], 1), fn(it) => it in [null, ""] || strings.contains(it, "=")) then null
    else { given = "a parameter with no `=`", help = "to join the parts of a path, use `printf`" }
  # The node finds a secret of a versioned store without the `data` in its path too.
  asks = fn(world, words) => {
    let path = bare(before(words[0], "?"))
    let all = section(world, "secrets")
    let data = records.get(all, path) ?? records.get(all, patterns.regex_replace(path, '^([^/]+)/', "$1/data/"))
    value = if len(data ?? {}) == 0 then null else { Data = data }
    lacks = if value == null then waits("the secret \"\(path)\"") else null
    entry = fn(reads) => { secrets."\(path)" = skeleton(reads) }
  }
}

# A sample cannot hold these, so they are always placeholders.

let unsampled = fn(signature) => {
  is = signature
  asks = fn(_world, _ ?= null, _more ?= null) => { lacks = "makes a lookup that no sample can hold, and is not rendered" }
}

secrets = unsampled("(path string) []string")
pkiCert = unsampled("(path_and_parameters ...string) Certificate?") & { exists = true, takes_blank = true }
node = unsampled("(query ...string) NodeWithServices?") & { exists = true }
nodes = unsampled("(query ...string) []Node")
datacenters = unsampled("(ignores_failing ...bool) []string")
partitions = unsampled("() []any")
peerings = unsampled("(query ...string) []any")
exportedServices = unsampled("(partition ...string) []any")
importedServices = unsampled("(partition string) []any")
caRoots = unsampled("(query ...string) []any")
caLeaf = unsampled("(service ...string) any?") & { exists = true }
