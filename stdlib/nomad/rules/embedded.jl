# What a template makes, which the server stores unread.

## A template with `env = true` has a line that cannot be read as `NAME=value`. Nomad's server
## stores it unread, and the task fails when the node renders it.
##   wrong in a task: template."local/env" = { env = true, data = "MODE live" }
##   right: template."local/env" = { env = true, data = "MODE=live" }
let env_template_syntax = rule("env-template-syntax", "late")

{
  let job = self

  for g in job.group {
    for t in g.task {
      for file in t.template {
        if file.env && file.data != null {
          let lines = builtin.env_template(file.data, file.left_delimiter, file.right_delimiter)
          for flaw in lines.flaws {
            fail env_template_syntax(flaw) at file.data
          }
        }
      }
    }
  }
}
