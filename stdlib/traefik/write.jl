# `traefik.tags`: a configuration as tags.

let tree = import "keys.jl"

# `key` is the key that `path` leads to, or null among a plugin's options. `is_named` says that the
# value's fields are names, and not keys.
let lines = fn(path, value, key, is_named) =>
  if value == null || value == [] then []
  else if std.is_record(value) then (
    let below = [
      for name, inner in value => for line in (
        let next = if is_named then key else std.get(key?.keys ?? {}, name),
        lines("\(path).\(name)", inner, next, !is_named && next?.is_repeated == true)
      ) => line
    ],
    if len(below) == 0 && key?.is_switch == true then ["\(path)=true"] else below
  )
  else if !std.is_list(value) then ["\(path)=\(value)"]
  else if std.any(value, std.is_record) then
    [for index, inner in value => for line in lines("\(path)[\(index)]", inner, key, false) => line]
  else ["\(path)=\(std.join(value, ","))"]

fn(config, prefix) =>
  lines(prefix, std.pick(config, ["enable"]), tree.root, false) +
  lines(prefix, std.omit(config, ["enable"]), tree.root, false)
