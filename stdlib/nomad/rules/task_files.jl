# A group's rules on the files in each task's folder: what writes them, and what can read them.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let kinds = import "../../std/values.jl"
let option = import "../drivers/option.jl"
let paths = import "../paths.jl"
let rules = import "../rules.jl"

## A template's destination is a folder, or its source lies outside the allocation's folder. Nomad's
## server takes the job, and the node cannot render the template.
##   wrong in a task: template."local/".data = "Hello"
##   right: template."local/motd".data = "Hello"
let unusable_template_path = rule("unusable-template-path", "late")

## A container mounts a file from its task's folder that no template or artifact writes. Docker
## mounts an empty folder in its place, or refuses to start the task.
##   both in a task: template."local/app.yaml".data = "debug: false"
##   wrong: config.volumes = ["local/app.yml:/etc/app.yml"]
##   right: config.volumes = ["local/app.yaml:/etc/app.yml"]
let unwritten_mount_source = rule("unwritten-mount-source", "warn")

## A template is written where its container cannot see it. A destination is a path in the task's
## folder on the node, of which a container has only `local/`, `secrets/` and what it mounts.
##   wrong in a task: template."/etc/shop.toml".data = "debug = false"
##   right: template."local/shop.toml".data = "debug = false"
##   right: config.volumes = ["local/shop.toml:/etc/shop.toml"]
let template_outside_container = rule("template-outside-container", "warn")

## A template writes an env file, but `env` is not true and nothing in the group names the file. The
## task most likely starts without those variables.
##   both in a task: template."secrets/app.env".data = "LEVEL=info"
##   right: template."secrets/app.env".env = true
let unloaded_env_file = rule("unloaded-env-file", "warn")

let folders = [
  ["${NOMAD_TASK_DIR}", "local"]
  ["${NOMAD_SECRETS_DIR}", "secrets"]
  ["${NOMAD_ALLOC_DIR}", "../alloc"]
]

let own_folders = ["", "local", "secrets", "tmp", "private", "..", "../alloc"]

let tidy = fn(path) =>
  builtin.join([for step in builtin.split(path, "/") => if step != "" && step != "." => step], "/")

let folders_above = fn(path) => (
  let steps = builtin.split(path, "/"),
  [for i, _ in steps => if i > 0 => strings.join(lists.slice(steps, 0, i), "/")]
)

# A destination as a path from the task's folder, where even an absolute one starts.
let resolved = fn(path) => tidy(
  if !rules.is_interpolated(path) then path
  else lists.fold(folders, path, fn(text, pair) => strings.replace(text, pair[0], pair[1]))
)

let is_within = fn(path, folder) =>
  folder == "" || path == folder || builtin.starts_with(path, folder + "/")

let overlap = fn(a, b) =>
  is_within(a, b) || is_within(b, a) || rules.is_interpolated(a) || rules.is_interpolated(b)

let base_name = fn(path) => lists.last(strings.split(path, "/"))

let binds = fn(name, value) => [
  for i, m in if kinds.is_list(value) then value else [value] =>
    if kinds.is_record(m) && m?.type == "bind" && kinds.is_string(m?.source) => {
      source = m.source
      below = [name, if kinds.is_list(value) => i, "source"]
      must_exist = true
    }
]

let has_mounts = fn(config) => (config.volumes ?? config?.mount ?? config?.mounts) != null

# What a container mounts from the node. Docker makes a folder for a volume that is missing.
let mounts_of = fn(task) => [
  for i, volume in option.list(task.config.volumes) => {
    source = strings.split(str(volume), ":")[0]
    below = ["volumes", i]
    must_exist = false
  }
] + if task.driver == "docker"
  then binds("mount", task.config.mount) + binds("mounts", task.config.mounts)
  else []

let is_made_by_nomad = fn(path) =>
  path in own_folders
  || path in ["secrets/api.sock", "secrets/envoy_bootstrap.json"]
  || strings.starts_with(path, "secrets/") && (
    strings.ends_with(path, "_token") || strings.ends_with(path, ".jwt")
  )

let other_outputs = fn(task) => [
  for a in task.artifact => resolved(if rules.is_set(a.destination) then a.destination else "local")
  for i in task.identity => if rules.is_set(i.filepath) => resolved(i.filepath)
  if task.dispatch_payload?.file != null => resolved("local/" + task.dispatch_payload.file)
]

let looks_like_file = fn(path) =>
  strings.contains(base_name(path), ".") && !strings.ends_with(path, ".d")

# Another task can write there from the node, or through a mount of its own.
let has_helper = fn(group) => len(group.task) > 1 && (
  lists.any(values(group.task), fn(t) => t.driver == "raw_exec")
  || len(builtin.strings_with(group.task, ["../"])) > 0
)

let is_unwritten = fn(mount, task, written) => (
  let path = tidy(mount.source),
  option.is_relative(mount.source)
  && !strings.starts_with(path, "..")
  && !is_within(path, "alloc")
  && (mount.must_exist || looks_like_file(path))
  && !lists.any(written, fn(other) => overlap(path, other))
  && !is_made_by_nomad(path)
  && !lists.any(other_outputs(task), fn(other) => overlap(path, other))
  && (task.driver != "docker" || !rules.is_set(task.config.volume_driver))
)

let unwritten = fn(mount, written) => {
  message = "mounts \"\(mount.source)\", which no template or artifact of the task writes"
  help = rules.did_you_mean(
    lists.find(written, fn(path) => base_name(path) == base_name(mount.source))
    ?? strings.nearest(tidy(mount.source), written)
  ) ?? "write it with a `template`, or give the absolute path of a file on the node"
  below = mount.below
}

# In a container's `config` these give the paths inside it, which the node does not have.
let inner_folder = fn(source) =>
  if !builtin.starts_with(source, "${NOMAD_") then null
  else lists.find(folders, fn(pair) => strings.starts_with(source, pair[0]))

let inner_path = fn(mount, folder) => {
  message = "mounts from `\(folder[0])`, which is a path in the container and not on the node"
  help = "start the source with \"\(folder[1])\" instead"
  below = mount.below
}

let is_mounted = fn(path, mounts) => lists.any(mounts, fn(m) =>
  !strings.starts_with(m.source, "/") && overlap(path, resolved(m.source))
)

let is_seen = fn(path, mounts) =>
  builtin.split(path, "/")[0] in ["local", "secrets", "alloc", ".."]
  || rules.is_interpolated(path)
  || is_mounted(path, mounts)

let is_env_file = fn(path, template) =>
  (builtin.ends_with(path, ".env") || builtin.ends_with(path, "/env"))
  && strings.contains(template.data ?? "", "=")

# A program that starts in the task's folder may well load a `.env` by itself.
let may_be_found = fn(path, task, mounts) =>
  is_mounted(path, mounts)
  || base_name(path) == ".env" && (task.driver != "docker" || task.config.work_dir != null)
  || len(task.artifact) > 0

let is_named = fn(path, group) => lists.any(
  builtin.strings_with(group.task, [
    if base_name(path) == "env" then "/env" else base_name(path)
    "*.env"
  ]),
  fn(found) => lists.last(found.below) != "destination"
)

{
  let group = self

  for t in group.task {
    let is_container = t.driver == "docker" || t.driver == "podman"
    let mounts = if is_container && has_mounts(t.config) then mounts_of(t) else []
    let files = [for file in t.template => if rules.is_set(file.destination) => file]
    let written = [for file in files => resolved(file.destination)]
    let made_folders = if len(written) > 1 then lists.flat_map(written, folders_above) else []

    for m in mounts {
      if inner_folder(m.source) != null {
        warn unwritten_mount_source(inner_path(m, inner_folder(m.source))) at t.config
      } else if is_unwritten(m, t, written) && !has_helper(group) {
        warn unwritten_mount_source(unwritten(m, written)) at t.config
      }
    }

    for i, file in files {
      let path = written[i]

      if path in own_folders || path in made_folders {
        fail unusable_template_path(
          "must name a file, but \"\(file.destination)\" is a folder",
          help = "add the file's name, as in \"local/app.conf\""
        ) at file.destination
      } else if !file.env {
        if is_env_file(path, file) && !may_be_found(path, t, mounts) && !is_named(path, group) {
          warn unloaded_env_file(
            "is an env file that nothing loads",
            help = "set `env = true` to give the task its variables"
          ) at file.destination
        } else if is_container
          && !is_seen(path, mounts)
          && len(builtin.strings_with(t.config, ["seccomp"])) == 0 {
          warn template_outside_container(
            "is a path in the task's folder on the node, which the container does not see",
            help = "write the file under `local/`, and mount it with `volumes` if it must be elsewhere"
          ) at file.destination
        }
      }

      if file.source != null && !builtin.starts_with(file.source, "/") {
        assert rules.is_interpolated(file.source) || !paths.escapes(file.source, 1)
        else unusable_template_path(
          "must stay within the allocation's folder, but it is \"\(file.source)\"",
          help = "fetch the file with an `artifact`, or put its text in `data`"
        ) at file.source
      }
    }
  }
}
