# Helpers for writing rules and their messages, and the rules that several kinds of block share.

let lists = import "../std/lists.jl"
let patterns = import "../std/patterns.jl"
let strings = import "../std/strings.jl"

let quoted = fn(words) => strings.join([for word in words => "\"\(word)\""], ", ")

## Whether a string field has a value. Nomad cannot tell an empty string from a missing one.
is_set = fn(value) => value != null && value != ""

## Whether the text holds a `${…}`, whose value only the node knows.
is_interpolated = fn(text) => builtin.contains(text, "${")

## Whether a string is set and final as it is written, with nothing left for Nomad to work out.
is_final = fn(text) => is_set(text) && !is_interpolated(text)

let label_characters = "abcdefghijklmnopqrstuvwxyz-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

## Whether the text has nothing but ASCII letters, digits, dashes and the `others`.
is_plain = fn(text, others) => builtin.has_only(text, label_characters + others)

## The text with a stand-in for each `${NAME}`.
with_stand_ins = fn(text, stand_in) =>
  patterns.regex_replace(text, '\$\{[a-zA-Z0-9_.-]+\}', stand_in)

## The names of keyed blocks, which need not be their keys.
names = fn(blocks) => [for block in blocks => if block.name != null => block.name]

## The name as it is written in a path.
as_key = fn(name) =>
  if name =~ '^[A-Za-z_][A-Za-z0-9_]*(-[A-Za-z0-9_]+)*$' then name else builtin.to_json(name, false)

## The help that offers a near miss, or null if there is none.
did_you_mean = fn(near) => if near == null then null else "did you mean \"\(near)\"?"

## The message for a `word` that should have been one of `known`. It offers the nearest of them, or
## all of them; `otherwise` is the help when there are none. The nearest is also the fix.
unknown = fn(due, word, known, otherwise) => {
  let near = strings.nearest(word, known)
  message = "must be \(due), but it is \"\(word)\""
  help = did_you_mean(near)
    ?? if len(known) > 0 then "choose from \(quoted(lists.unique(known)))" else otherwise
  fix = near
}

## The `edits` that take out the field at fault.
removal = [{ remove = [] }]

## The `edits` that give a value to a field beside the one at fault.
setting = fn(path, value) => [{ set = path, to = value }]

## The `edits` that move the field at fault to a path beside it.
moving_to = fn(path) => [{ remove = [] }, { set = path, from = [] }]

## Strings that match the pattern, which errors call by the description.
matching = fn(description, pattern) =>
  String & satisfies(description, fn(text) => patterns.matches(text, pattern))

## Two blocks that Nomad tells apart by name have the same one: groups, tasks, regions, checks,
## actions, secrets or default identities. Each needs a name of its own.
##   wrong in a group: task.log = { name = "app", driver = "docker", config.image = "log:1.0" }
##   right: task.log = { driver = "docker", config.image = "log:1.0" }
duplicate_block_name = rule("duplicate-block-name", "error")

## Two of a group's ports have the same label or the same static number, or two upstreams listen at
## one address. Only one of them could have it, so Nomad refuses the job.
##   wrong in a group: network.port = { http.static = 80, admin.static = 80 }
##   right: network.port = { http.static = 80, admin.static = 81 }
duplicate_port = rule("duplicate-port", "error")

## A group or a task has no name, and Nomad refuses the job. One written under a key, as in
## `group.web`, takes the key as its name.
##   wrong in a group: name = null
##   right: name = "web"
missing_name = rule("missing-name", "error")

## A group's `scaling` has no `max` or the wrong type, or its bounds leave out the group's count.
## Nomad refuses the job.
##   wrong in a group: scaling = { min = 1 }
##   right: scaling = { min = 1, max = 5 }
invalid_scaling = rule("invalid-scaling", "error")

## A task or proxy asks for less than Nomad's minimum, or for resources that contradict each other,
## such as `memory_max` below `memory`. Nomad refuses the job.
##   wrong in a task: resources = { memory = 512, memory_max = 256 }
##   right: resources = { memory = 512, memory_max = 1024 }
invalid_resources = rule("invalid-resources", "error")

## A `secret` block has options that its provider does not take, or reads from Vault in a task with
## no `vault` block. Nomad refuses the job.
##   both in a task: secret.db = { provider = "vault", path = "kv/db" }
##   right: vault = {}
invalid_secret = rule("invalid-secret", "error")

## A task is its group's second leader, names another Consul partition, asks for Vault's root
## policy, has a `lifecycle` with no hook, or is a sidecar with a name that no task can have. Nomad
## refuses the job.
##   both in a group: task.app.leader = true
##   wrong: task.log = { leader = true, driver = "docker", config.image = "log:1.0" }
##   right: task.log = { driver = "docker", config.image = "log:1.0" }
invalid_task = rule("invalid-task", "error")

## A template lacks its text, its destination or what its `change_mode` needs, or has settings that
## contradict each other. Nomad refuses the job.
##   wrong in a task: template."local/motd" = {}
##   right: template."local/motd" = { data = "Hello" }
invalid_template = rule("invalid-template", "error")

## A volume lacks a field that its type needs, or has settings that contradict each other or the
## group's count and canaries. Nomad refuses the job.
##   wrong in a group: volume.data = { type = "host" }
##   right: volume.data = { type = "host", source = "shop-data" }
invalid_volume = rule("invalid-volume", "error")

## A `volume_mount` names a volume that its group does not declare. Nomad refuses the job.
##   both in a group: volume.data = { type = "host", source = "shop-data" }
##   wrong: task.app.volume_mount.dtaa.destination = "/data"
##   right: task.app.volume_mount.data.destination = "/data"
let unknown_volume = rule("unknown-volume", "error")

## The message for a mount of the volume `name`, where the group declares only those in `known`.
no_such_volume = fn(name, known) => unknown_volume(
  unknown(
    "the name of one of the group's volumes",
    name,
    known,
    "declare it in the group: " +
    "`volume.\(as_key(name)) = { type = \"host\", source = \"\(name)\" }`"
  )
)

## A workload identity lacks an audience that it needs, or has settings that contradict each other.
## Nomad refuses the job.
##   wrong in a group: service.shop.identity = { ttl = "1h" }
##   right: service.shop.identity = { aud = ["consul.io"], ttl = "1h" }
invalid_identity = rule("invalid-identity", "error")

## A driver's `config` lacks an option that it needs, or has two that exclude each other. Nomad's
## server does not read `config`, and the driver refuses to start the task.
##   wrong in a task: config.mount = { type = "tmpfs", source = "/tmp", target = "/tmp" }
##   right: config.mount = { type = "tmpfs", target = "/tmp" }
invalid_driver_config = rule("invalid-driver-config", "late")

## A `disconnect` block has both `lost_after`, which keeps allocations running, and
## `stop_on_client_after`, which stops them. Before Nomad 1.10, the same goes for the older fields
## that they replace, which cannot stand beside the block either. Nomad refuses the job.
##   wrong in a group: disconnect = { lost_after = "1h", stop_on_client_after = "1h" }
##   right: disconnect = { lost_after = "1h" }
invalid_disconnect = rule("invalid-disconnect", "error")

## A field holds a placeholder such as `${…}`, and Nomad fills in none there. In a datacenter, a
## driver, a volume's source, a signal, a constraint's value or a Vault role, its server takes the
## job, which then never runs. Elsewhere this is a warning.
##   wrong in a job: datacenters = ["${datacenter}"]
##   right: datacenters = ["dc1"]
unfilled_placeholder = rule("unfilled-placeholder", "late")
