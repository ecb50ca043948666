# Rules on how the blocks within one task fit together.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let identities = import "../identities.jl"
let paths = import "../paths.jl"
let rules = import "../rules.jl"

## Two templates of a task have the same destination. One would overwrite the other, so Nomad
## refuses the job.
##   both in a task: template.a = { data = "a", destination = "local/a" }
##   wrong: template.b = { data = "b", destination = "local/a" }
##   right: template.b = { data = "b", destination = "local/b" }
let duplicate_template = rule("duplicate-template", "error")

## A template is written below a folder where a volume is mounted. The task sees the volume there,
## and not the file.
##   both in a group: volume.data = { type = "host", source = "shop-data" }
##   both: task.app.template."local/conf/a".data = "a"
##   wrong: task.app.volume_mount.data.destination = "/local/conf"
##   right: task.app.volume_mount.data.destination = "/data"
let template_hidden_by_volume = rule("template-hidden-by-volume", "warn")

let repeated = fn(blocks, field) =>
  if len(blocks) < 2 then []
  else lists.duplicates([for block in blocks => if block[field] != null => block], fn(b) => b[field])

let hiding = fn(mounts, path) => lists.find(values(mounts), fn(m) =>
  strings.starts_with(m.destination, "/")
  && m.destination != "/"
  && paths.is_under(path, m.destination)
)

{
  if len(self.template) > 0 {
    for t in self.template {
      assert t.destination != null else rules.invalid_template(
        "is required, to say where the file goes",
        help = "add one such as `destination = \"local/app.conf\"`"
      ) at t.destination
    }
    for t in repeated(self.template, "destination") {
      fail duplicate_template(
        "must differ from those of the task's other templates, but \"\(t.destination)\" is taken"
      ) at t.destination
    }
  }

  if len(self.volume_mount) > 0 {
    for t in self.template {
      let mount = hiding(self.volume_mount, t.destination ?? "")
      # Nomad reads an `env` template itself, from outside the task.
      if mount != null && !t.env {
        warn template_hidden_by_volume(
          "is hidden from the task by the volume mounted at \"\(mount.destination)\"",
          help = "write the file outside the volume"
        ) at t.destination
      }
    }
  }

  if len(self.action) > 1 {
    for a in repeated(self.action, "name") {
      fail rules.duplicate_block_name(
        "must differ from those of the task's other actions, but \"\(a.name)\" is taken"
      ) at a.name
    }
  }

  # Nomad lets a second default identity replace the first, but has no place for a third.
  if len(self.identity) > 2 {
    for i in lists.slice(lists.filter(values(self.identity), identities.is_default), 2) {
      fail rules.duplicate_block_name(
        "is one default identity too many",
        help = "give it a `name`"
      ) at i
    }
  }
}
