# Help for the names and forms that Docker Compose and `docker run` have for Nomad's fields. This
# file is loaded only after a mistake. Its examples read the same in HCL and in `.jl`.

let lists = import "../std/lists.jl"
let records = import "../std/records.jl"
let strings = import "../std/strings.jl"
let kinds = import "../std/values.jl"

# The fields that a name may stand for. The first that the block has is the one.
let renamed = {
  environment = ["env"]
  environments = ["env"]
  env_vars = ["env"]
  envs = ["env"]
  replicas = ["count"]
  scale = ["count"]
  instances = ["count"]
  healthcheck = ["check"]
  health_check = ["check"]
  labels = ["meta"]
  annotations = ["meta"]
  metadata = ["meta"]
  restart_policy = ["restart"]
  update_config = ["update"]
  logging = ["logs"]
  stop_grace_period = ["kill_timeout"]
  stop_signal = ["kill_signal"]
  working_dir = ["work_dir", "working_dir"]
  workdir = ["work_dir", "working_dir"]
  cmd = ["command"]
  arguments = ["args"]
  dns = ["dns_servers"]
  dns_search = ["dns_search_domains"]
  dns_opt = ["dns_options"]
  add_host = ["extra_hosts"]
  net = ["network_mode"]
  aliases = ["network_aliases"]
  sysctls = ["sysctl"]
  ulimits = ["ulimit"]
  stdin_open = ["interactive"]
  read_only = ["readonly_rootfs", "readonly"]
  pid = ["pid_mode"]
  ipc = ["ipc_mode"]
  uts = ["uts_mode"]
  userns = ["userns_mode"]
  cgroup = ["cgroupns"]
  cpuset = ["cpuset_cpus"]
  mem = ["memory"]
  mem_reservation = ["memory"]
  mem_limit = ["memory_max"]
  options = ["config"]
  bind = ["bind_options"]
  published = ["static"]
}

let in_config = fn(name) => "it belongs in the task's `config`, as `\(name)`"
let in_task = fn(name) => "it belongs in the task, beside `config`, as `\(name)`"

# Where a container's setting goes, whether it is written in a task or in its `config`.
let of_container = {
  container_name = "Nomad names the container itself; to be found by name, add a `service`"
  depends_on = "to start a task before the others, give it a `lifecycle` with `hook = \"prestart\"`"
  links = "the tasks of a group share a network; find other jobs through their `service`"
  healthcheck = "a health check is a `check` inside a `service`"
  env_file = "read a file of variables with a `template` that has `env = true`"
  configs = "write a file for the task with a `template`"
  secrets = "write a secret for the task with a `template`, to a path in `secrets/`"
  build = "Nomad builds no images; push one, and name it in `image`"
  deploy = "set `count` and `update` in the group, and `resources` in the task"
  replicas = "set `count` in the group"
  expose = "declare a `port` in the group's `network`"
  networks = "set the group's `network`, or `network_mode` in `config` for a Docker network"
  mem_limit = "set `memory` in the task's `resources`, in MB"
  cpus = "set `cpu`, in MHz, or `cores` in the task's `resources`"
}

let of_task = of_container with {
  volumes = "mount a path with `volumes` in `config`, or a group's `volume` with `volume_mount`"
  ports = "declare a `port` in the group's `network`, and list its label in `ports` in `config`"
  working_dir = in_config("work_dir")
}

let of_config = of_container with {
  environment = in_task("env")
  stop_grace_period = in_task("kill_timeout")
  stop_signal = in_task("kill_signal")
  restart = "Nomad restarts the task itself; tune that with `restart` in the task or its group"
  memory = of_container.mem_limit
  pull_policy = "to pull at each start, write `force_pull = true`"
  tmpfs = "write `mount = [{ type = \"tmpfs\", target = \"/tmp\" }]`"
}

let of_group = {
  environment = "it belongs in each task, as `env`"
  ports = "declare each as a `port` in the group's `network`"
  depends_on = of_container.depends_on
  healthcheck = of_container.healthcheck
  deploy = of_container.deploy
}

let of_check = {
  test = "write `type = \"script\"` with a `command` and `args`, or `type = \"http\"` with a `path`"
  retries = "set `limit` in a `check_restart`"
  start_period = "set `grace` in a `check_restart`"
}

let of_port = { target = "the container's port is `to`", container_port = target }

# Each table, under a field that only its block has.
let by_block = {
  kill_signal = of_task
  image = of_config
  ephemeral_disk = of_group
  check_restart = of_check
  static = of_port
}

## The field that `name` stands for in a block with these `names`, or words on where it goes, or null.
for_name = fn(name, names) =>
  if name in names then null
  else lists.find(records.get(renamed, name, []), fn(field) => field in names)
    ?? lists.find(
      [for sign, table in by_block => if sign in names => records.get(table, name, null)],
      fn(help) => help != null
    )

let quoted = fn(text) => builtin.to_json(text, false)

let fields = fn(names, parts) => strings.join(
  [for i, part in parts => if i < len(names) => "\(names[i]) = \(quoted(part))"],
  ", "
)

let device = fn(text) =>
  fields(["host_path", "container_path", "cgroup_permissions"], strings.split(text, ":"))

let as_pairs = fn(name, example) => "write names with their values: `\(name) = { \(example) }`"

let as_mount = "write `mount = [{ type = \"bind\", source = \"/host\", target = \"/container\" }]`, " +
  "or list \"source:target\" in `volumes`"

# Help for a string, or a list of strings, in a field that takes something else.
let for_text = {
  devices = fn(text) => "write each as a record: `devices = [{ \(device(text)) }]`"
  mount = fn(_) => as_mount
  mounts = fn(_) => as_mount
  labels = fn(_) => as_pairs("labels", "team = \"shop\"")
  sysctl = fn(_) => as_pairs("sysctl", "\"net.core.somaxconn\" = \"1024\"")
  ulimit = fn(_) => as_pairs("ulimit", "nofile = \"1024:2048\"")
  storage_opt = fn(_) => as_pairs("storage_opt", "size = \"10G\"")
  logging = fn(text) => "name the logging driver in a record: `logging = { type = \(quoted(text)) }`"
  port_map = fn(_) => "set `to` on a `port` of the group's `network`, and list its label in `ports`"
  shm_size = fn(_) => "64 MB is 67108864 to Docker, and \"64m\" to Podman"
}

# Help for a list or a record in a field that takes something else.
let for_collection = {
  command = "name the program in `command`, and list the rest in `args`"
  extra_hosts = "write each as a string: `extra_hosts = [\"name:address\"]`"
  volumes = "write each as \"source:target\", or write records in `mount`"
  ports = "declare a `port` in the group's `network`, and list its label here"
}

## Help for a `value` that the field at `path` refuses, or null.
for_value = fn(path, value) => (
  let name = path[len(path) - 1],
  let holder = path[len(path) - 2],
  let first = if kinds.is_list(value) && len(value) > 0 then value[0] else value,
  if len(path) < 2 then null
  else if name in ["env", "meta"] && kinds.is_string(first) && strings.contains(first, "=")
  then as_pairs(name, "NAME = \"value\"")
  else if holder == "ulimit" && kinds.is_record(value) then "write both limits as \"soft:hard\""
  else if holder != "config" then null
  else if kinds.is_string(first) && name in for_text then for_text[name](first)
  else if kinds.is_record(first) || name == "command" && kinds.is_list(value)
  then records.get(for_collection, name, null)
  else null
)
