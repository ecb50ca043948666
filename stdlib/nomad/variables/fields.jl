# What becomes of a `${NAME}` in each field of a job. A field that is not listed keeps it as text.
#
#   "meta", "env", "setup", "start"  the node fills it in at that stage: see `../variables.jl`
#   "name"                           the same as "start", with `${JOB}` and its kin as well
#   "template"                       it stays in the file that the template writes
#   "fatal"                          it stays, and the job cannot run with it
#   "exempt"                         another rule judges it, or another program fills it in
#
# `*` stands for any key or index, and a function decides from the block that holds the field.

let lists = import "../../std/lists.jl"
let comparisons = import "../comparisons.jl"

let all = fn(fate, names) => { for name in names { "\(name)" = fate } }

let signal = fn(block) => if block.change_mode == "signal" then "fatal" else "exempt"

# The scheduler looks up a value that is a property of the node. It finds nothing for any other
# that starts with `${`, and nothing is equal to that.
let preferred = fn(block) => if comparisons.is_property(block.value) then "exempt" else null
let demanded = fn(block) => preferred(block) ??
  if block.operator in comparisons.equal && block.value =~ '^\$\{' then "fatal" else null

let placement = {
  constraints."*" = { attribute = "exempt", value = demanded }
  affinities."*" = { attribute = "exempt", value = preferred }
  spreads."*".attribute = "exempt"
}

let credentials = {
  vault = { role = "fatal", change_signal = signal }
  secret."*" = {
    path = fn(block) => if block.provider in ["nomad", "vault"] then "fatal" else "exempt"
    env = "setup"
  }
}

# A script runs with the variables of its task, and a shell may fill in what is left.
let check = all("exempt", ["command", "args"]) & all("start", [
  "name", "type", "path", "protocol", "port", "initial_status", "notes", "method", "grpc_service"
  "header"
])

let proxy = all("start", ["local_service_address", "expose", "config"]) & {
  upstreams."*" = all("start", ["datacenter", "destination_name", "local_bind_address", "config"])
}

let service = all("start", [
  "port", "address", "tags", "canary_tags", "meta", "canary_meta", "tagged_addresses"
]) & {
  name = "name"
  check."*" = check
  connect.sidecar_service = { port = "start", tags = "start", proxy = proxy }
  connect.gateway = "exempt"
  connect.sidecar_task = "exempt"
}

let network = {
  hostname = "start"
  dns = "start"
  cni = "start"
  port."*".host_network = "exempt"
}

let task = placement & credentials & all("exempt", [
  "driver", "config", "action", "scaling", "resources", "extra_json"
]) & {
  meta = "meta"
  env = "env"
  service."*" = service
  artifact."*" = all("setup", ["source", "destination", "options", "headers"])
  volume_mount."*" = all("setup", ["volume", "destination", "propagation_mode"])
  template."*" = {
    source = "setup"
    destination = "setup"
    data = "template"
    change_signal = signal
    change_script.args = "exempt"
  }
  identity."*".change_signal = signal
  kill_signal = "fatal"
}

let group = placement & credentials & all("exempt", ["scaling", "extra_json"]) & {
  meta = "meta"
  network = network
  networks."*" = network
  service."*" = service
  volume."*".source = "exempt"
  task."*" = task
}

let job = placement & credentials & all("exempt", [
  "namespace", "region", "node_pool", "datacenters", "multiregion", "ui", "extra_json"
]) & { meta = "meta", group."*" = group }

let step = fn(fate, key) =>
  if builtin.kind(fate) != "record" then fate
  else if "*" in fate then fate["*"]
  else if str(key) in fate then fate[key]
  else null

## `{ fate, block }` for the field at a path in the job: one of the words above or null, and the block
## that holds the field.
at_path = fn(written, path) => {
  let listed = lists.fold(path, job, step)
  fate = if builtin.kind(listed) == "function" then listed(block) else listed
  block = lists.fold(lists.slice(path, 0, -1), written, fn(value, key) => value[key])
}
