# Paths within an allocation's folder, which holds the shared `alloc` and a folder for each task.

let lists = import "../std/lists.jl"
let strings = import "../std/strings.jl"
let versions = import "versions.jl"

## A destination leads out of the allocation's folder with `..`. Nomad refuses to write files there.
##   wrong in a task: template."../../etc/motd".data = "Hello"
##   right: template."local/motd".data = "Hello"
let escaping_path = rule("escaping-path", "error")

# How far below the allocation's folder a step leads. There is no way back from above it.
let descend = fn(depth, step) =>
  if depth < 0 || step == "" || step == "." then depth
  else if step == ".." then depth - 1
  else depth + 1

## Whether a path leaves the allocation's folder, if it starts `depth` folders down.
escapes = fn(path, depth) =>
  path != null
  && builtin.contains(path, "..")
  && lists.fold(strings.split(path, "/"), depth, descend) < 0

## The message for a path that `escapes`.
escaping = fn(path) => escaping_path(
  "must stay within the allocation's folder, but it is \"\(path)\"",
  help = "to put a file elsewhere in the task, write it under `local/` and mount it there"
)

## Whether a path in the task's folder lies under one that is seen from inside the task.
is_under = fn(path, folder) =>
  strings.starts_with("/" + strings.trim_prefix(path, "/"), strings.trim_suffix(folder, "/") + "/")

## Whether a task can have the name, which is also that of its folder.
can_name_task = fn(name) =>
  (name != "alloc" || versions.before("1.11.0"))
  && !builtin.contains(name, "/")
  && !builtin.contains(name, "\\")
  && !builtin.contains(name, "\u0000")
