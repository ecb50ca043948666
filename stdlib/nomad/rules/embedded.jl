# The files that templates make, and the scripts that commands give to a shell. The server stores
# them unread. Only what fails whatever a template's actions give is reported.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"

## A template with `env = true` has a line that cannot be read as `NAME=value`. Nomad's server
## stores it unread, and the task fails when the node renders it.
##   wrong in a task: template."local/env" = { env = true, data = "MODE live" }
##   right: template."local/env" = { env = true, data = "MODE=live" }
let env_template_syntax = rule("env-template-syntax", "late")

## A template's destination ends in `.json`, `.yaml`, `.yml` or `.toml`, and what it makes is not in
## that format, whatever its actions give. The program that reads the file is likely to refuse it.
##   wrong in a task: template."local/app.json".data = '{ "dc": "{{ env "NOMAD_DC" }}", }'
##   right: template."local/app.json".data = '{ "dc": "{{ env "NOMAD_DC" }}" }'
let data_file_syntax = rule("data-file-syntax", "warn")

## A shell cannot parse a script: one that follows `sh -c`, or a template that starts with a shell's
## `#!` line. The shell stops with an error when it gets there.
##   wrong in a task: config.args = ["sh", "-c", "until nc -z db 5432; do sleep 1 done"]
##   right: config.args = ["sh", "-c", "until nc -z db 5432; do sleep 1; done"]
let shell_syntax = rule("shell-syntax", "warn")

# These wait until there is something to give, so a `with` on one of them always runs.
let never_empty = ["secret", "pkiCert", "nomadVar"]

let extensions = { json = "json", yaml = "yaml", yml = "yaml", toml = "toml" }

# Files whose readers, such as .NET, take more than JSON.
let loose_json = ["appsettings", "tsconfig", "jsconfig", "devcontainer"]

let format_by_name = fn(path) => (
  let parts = builtin.split(lists.last(builtin.split(path, "/")), "."),
  let extension = strings.lower(lists.last(parts)),
  if len(parts) > 1 && extension in extensions && !(parts[0] in loose_json)
  then extensions[extension]
  else null
)

let format_of = fn(file) =>
  if file.data == null then null
  else if file.env then "env"
  else if strings.starts_with(file.data, "#!") then "script"
  else format_by_name(file.destination ?? "") ?? (if builtin.contains(file.data, "#!") then "script" else null)

let output_flaws = fn(file, format) =>
  builtin.output_flaws(file.data, file.left_delimiter, file.right_delimiter, format, never_empty)

# A script is a word of its own, so it stands in one of the lists.
let script_flaws = fn(it) =>
  if it?.args == null && it?.entrypoint == null then []
  else builtin.command_flaws([["entrypoint", it?.entrypoint], ["command", it?.command], ["args", it?.args]])

{
  let job = self

  for g in job.group {
    for s in g.service {
      for c in s.check {
        for flaw in script_flaws(c) { warn shell_syntax(flaw) at c }
      }
      if s.connect != null {
        for flaw in script_flaws(s.connect.sidecar_task?.config) {
          warn shell_syntax(flaw) at s.connect.sidecar_task.config
        }
      }
    }

    for t in g.task {
      for flaw in script_flaws(t.config) { warn shell_syntax(flaw) at t.config }
      for a in t.action {
        for flaw in script_flaws(a) { warn shell_syntax(flaw) at a }
      }
      for s in t.service {
        for c in s.check {
          for flaw in script_flaws(c) { warn shell_syntax(flaw) at c }
        }
      }

      for file in t.template {
        let format = format_of(file)

        if format != null {
          for flaw in output_flaws(file, format) {
            if format == "env" { fail env_template_syntax(flaw) at file.data }
            else if format == "script" { warn shell_syntax(flaw) at file.data }
            else { warn data_file_syntax(flaw) at file.data }
          }
        }
        if file.change_script != null {
          for flaw in script_flaws(file.change_script) {
            warn shell_syntax(flaw) at file.change_script
          }
        }
      }
    }
  }
}
