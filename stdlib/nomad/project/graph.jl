# `jobc graph`: which job uses which job's services, and which volumes.

let lists = import "../../std/lists.jl"
let patterns = import "../../std/patterns.jl"
let strings = import "../../std/strings.jl"
let entries = import "entries.jl"
let uses = import "uses.jl"

let in_namespace = fn(job, name) => if job.namespace in [null, "default"] then name else "\(job.namespace)/\(name)"

# Nodes are `[shape, label]` and edges `[from, to, label]`, so equal ones are one.
let drawing = fn(jobs) => (
  let label_of = fn(job) => in_namespace(job, job.id ?? job.file),
  let labels = {
    for base, versions in lists.group_by(jobs, fn(job) => str(job.base)) {
      "\(base)" = lists.sort(lists.map(versions, label_of))[0]
    }
  },
  let node_of = fn(job) => ["job", labels[str(job.base)]],
  let providers = {
    for address, same in lists.group_by(uses.provided(jobs), uses.address_of) {
      "\(address)" = lists.unique([for one in same => node_of(one.job)])
    }
  },
  let links = [
    for use in uses.wanted(jobs) => for edge in (
      if use.it.is_remote || !(use.address in providers) then [[node_of(use.job), ["outside", use.it.name], ""]]
      else [for to in providers[use.address] => if to != node_of(use.job) => [node_of(use.job), to, use.it.name]]
    ) => edge
    for one in entries.of(jobs, fn(job) => job.volumes) => if one.it.source != null => [
      node_of(one.job)
      ["volume", if one.it.type == "csi" then in_namespace(one.job, one.it.source) else one.it.source]
      if one.it.read_only == null then "" else if one.it.read_only then "reads" else "writes"
    ]
  ],
  let in_order = fn(list) => lists.sort(lists.unique(list, entries.key), entries.key),
  let all = in_order(lists.map(jobs, node_of) + [for edge in links => edge[1]]),
  let ids = { for index, node in all { "\(entries.key(node))" = "n\(index)" } },
  {
    nodes = [for node in all => { id = ids[entries.key(node)], shape = node[0], label = node[1] }]
    edges = [
      for edge in in_order(links) => { from = ids[entries.key(edge[0])], to = ids[entries.key(edge[1])], label = edge[2] }
    ]
  }
)

let on_one_line = fn(text) => patterns.regex_replace(text, '[\p{Cc}\p{Zl}\p{Zp}]', " ")

# In the order of their codes, from 32.
let ascii = " !\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~"

# Mermaid reads HTML, Markdown and directives even inside quotes, so punctuation is written by its code.
let mermaid_text = fn(text) => "\"" + strings.join([
  for char in strings.chars(on_one_line(text)) =>
    if char =~ '[[:punct:]&&[^./-]]' then "#\(32 + strings.position(ascii, char));" else char
]) + (if text == "" then " \"" else "\"")

let dot_text = fn(text) => "\"" + lists.fold(
  [["\\", "\\\\"], ["\"", "\\\""], ["&", "&amp;"]],
  on_one_line(text),
  fn(so_far, pair) => strings.replace(so_far, pair[0], pair[1])
) + "\""

let shapes = {
  job = { open = "[", close = "]", dot = "shape=box" }
  volume = { open = "[(", close = ")]", dot = "shape=cylinder" }
  outside = { open = "([", close = "])", dot = "style=dashed" }
}

let formats = {
  mermaid = fn(graph) => [
    "flowchart LR"
    for it in graph.nodes => "  \(it.id)\(shapes[it.shape].open)\(mermaid_text(it.label))\(shapes[it.shape].close)"
    for it in graph.edges => "  \(it.from) -->\(if it.label == "" then "" else "|\(mermaid_text(it.label))|") \(it.to)"
  ]
  dot = fn(graph) => [
    "digraph jobs {"
    "  rankdir=LR;"
    for it in graph.nodes => "  \(it.id) [label=\(dot_text(it.label)), \(shapes[it.shape].dot)];"
    for it in graph.edges => "  \(it.from) -> \(it.to)\(if it.label == "" then "" else " [label=\(dot_text(it.label))]");"
    "}"
  ]
}

fn(jobs, format) => strings.join(formats[format](drawing(jobs)), "\n") + "\n"
