# A job's rules for strings that are written to be filled in, where nothing does so.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"

## A field holds an action of a template, such as `{{ env "NAME" }}`. Nomad renders those only in a
## `template` block, so the task gets the braces as they are.
##   wrong in a task: env.PASSWORD = '{{ key "shop/password" }}'
##   right: template."secrets/env" = { env = true, data = 'PASSWORD={{ key "shop/password" }}' }
let unrendered_action = rule("unrendered-action", "warn")

## A string is just `var.NAME`. In quotes that is text, and the variable is not read.
##   both: var.zone: String ?= "dc1"
##   wrong in a job: datacenters = ["var.zone"]
##   right: datacenters = [var.zone]
let quoted_variable = rule("quoted-variable", "warn")

let name_characters = "abcdefghijklmnopqrstuvwxyz_-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

let is_variable = fn(text) =>
  builtin.starts_with(text, "var.")
  && len(text) > 4
  && builtin.has_only(strings.substring(text, 4), name_characters)

# Docker, Consul and many programs have Go templates too, so only consul-template's lookups count.
let is_action = fn(text) =>
  builtin.contains(text, "{{")
  && text =~ '\{\{-? *((with|range|if) +)?(\$[a-z]+ *:= *)?\(?(env|key|keyOrDefault|secret|service|nomadVar|nomadService) +["`]'

# The names of a group and a task come between the names of the blocks.
let in_template = fn(below) => len(below) > 4 && below[2] == "task" && below[4] == "template"

let renders_itself = fn(job, below) =>
  len(below) > 4 && below[0] == "group" && below[2] == "task" && len(builtin.strings_with(
    job.group[below[1]].task[below[3]].config,
    ["consul-template", "gomplate", "levant", "nomad ", "nomad-pack"]
  )) > 0

{
  let job = self

  for found in builtin.strings_with(job, ["{{", "var."]) {
    if is_variable(found.text) {
      if !in_template(found.below) || lists.last(found.below) == "data" {
        warn quoted_variable({
          message = "is the text \"\(found.text)\", and not that variable's value"
          help = "remove the quotes"
          below = found.below
        }) at job
      }
    } else if !in_template(found.below) && is_action(found.text) && !renders_itself(job, found.below) {
      warn unrendered_action({
        message = "holds a template's action, which Nomad renders only in a `template` block"
        help = "read a variable as `${NAME}`; a template with `env = true` can set one from a lookup"
        below = found.below
      }) at job
    }
  }
}
