# A group's rules for commands that are written as if a shell would read them. Nomad runs none.

let lists = import "../../std/lists.jl"
let patterns = import "../../std/patterns.jl"
let strings = import "../../std/strings.jl"
let option = import "../drivers/option.jl"

## A `command` holds its arguments too. No shell splits it, so Nomad looks for a program with spaces
## in its name.
##   wrong in a task: config.command = "shop serve"
##   right: config = { command = "shop", args = ["serve"] }
let arguments_in_command = rule("arguments-in-command", "warn")

## An argument or a value in `env` holds a `$NAME` of the task's environment, and no shell is there
## to expand it. Nomad fills in only `${NAME}`, so the program gets the text as it is.
##   wrong in a task: config = { command = "shop", args = ["--dir=$NOMAD_TASK_DIR"] }
##   right: config = { command = "shop", args = ["--dir=${NOMAD_TASK_DIR}"] }
let unexpanded_variable = rule("unexpanded-variable", "warn")

let with_commands = ["docker", "podman", "exec", "raw_exec"]

# Spaces are usual in the paths of Windows and macOS, and mean nothing inside `${…}`.
let holds_arguments = fn(command) =>
  builtin.contains(command, " ")
  && command !~ '^([A-Za-z]:|\\\\)|\.app/|\.exe$|^/(Library|Applications|Volumes)/|%\{'
  && strings.contains(strings.trim(patterns.regex_replace(command, '\$\{[^}]*\}', "x")), " ")

let unsplit = fn(rest) => arguments_in_command(
  "holds arguments, but is taken whole as the name of a program",
  help = "keep only the program here, and put each argument in \(rest)"
)

# Whatever runs a script or another command may expand a name by itself.
let may_expand = fn(word) =>
  word =~ '(?i)(^|[/\\ .])([a-z]{0,3}sh|busybox|envsubst|ssh|su|watch|perl|php|awk|cmd|powershell)(\.exe)?( |$)'
  || word =~ '^-[a-z]*c$'

let words_of = fn(config) => lists.map(
  option.list(config?.entrypoint) + [config?.entrypoint, config?.command] + option.list(config.args),
  option.text
)

let bare_names = fn(word, env) =>
  if !builtin.contains(builtin.replace(word, "${", ""), "$") then []
  else [
    for found in patterns.find_all(word, '[$\\]?\$[A-Za-z_][A-Za-z0-9_]*') =>
      if strings.starts_with(found, "$NOMAD_") || strings.substring(found, 1) in env =>
        strings.substring(found, 1)
  ]

let unexpanded = fn(name) => unexpanded_variable(
  "holds `$\(name)`, and no shell is there to expand it",
  help = "write `${\(name)}`, which Nomad fills in"
)

{
  for s in values(self.service) + [for task in self.task => for s in task.service => s] {
    for c in s.check {
      if c.type == "script" && holds_arguments(c.command ?? "") {
        warn unsplit("`args`") at c.command
      }
    }
  }

  for task in self.task {
    let config = task.config

    if task.driver in with_commands {
      # An entry point gets the command as an argument, which may be a script.
      if config?.entrypoint != null {
        let entrypoint = option.list(config.entrypoint)
        if len(entrypoint) > 0 && holds_arguments(option.text(entrypoint[0])) {
          warn unsplit("an element of its own") at task.config.entrypoint[0]
        }
      } else if config.command != null && holds_arguments(option.text(config.command)) {
        warn unsplit("`args`") at task.config.command
      }
    }

    if task.driver in with_commands || task.driver == "java" {
      if builtin.mentions(config.args, "$") {
        for i, word in option.list(config.args) {
          let names = bare_names(option.text(word), task.env)
          if len(names) > 0 && !lists.any(words_of(config), may_expand) {
            warn unexpanded(names[0]) at task.config.args[i]
          }
        }
      }

      # A program often expands the job's own names in its settings, but seldom Nomad's.
      if builtin.mentions(task.env, "$NOMAD_") {
        for name, value in task.env {
          let names = bare_names(option.text(value), {})
          if len(names) > 0 && !lists.any(words_of(config) + [value], may_expand) {
            warn unexpanded(names[0]) at task.env[name]
          }
        }
      }
    }

    for file in task.template {
      if file.change_mode == "script" && holds_arguments(file.change_script?.command ?? "") {
        warn unsplit("`args`") at file.change_script.command
      }
    }
    for a in task.action {
      if holds_arguments(a.command) { warn unsplit("`args`") at a.command }
    }
  }
}
