# A job's rules for `${NAME}` outside `config`. The node replaces the names that it has in some
# fields, and leaves all else as text, so a mistake goes unnoticed until a program reads the text.

let lists = import "../../std/lists.jl"
let patterns = import "../../std/patterns.jl"
let rules = import "../rules.jl"
let variables = import "../variables.jl"
let fields = import "../variables/fields.jl"
let unset_names = import "../variables/unset.jl"

## An entry of `env` reads another entry of `env`, or one of `meta` another of `meta`. The node fills
## them in no fixed order, so the `${…}` is replaced at some starts and stays as text at others.
##   both in a task: env.DB_URL = "pg://${NOMAD_META_host}/shop"
##   both: meta.host = "db.internal"
##   wrong: env.DB_PING = "${DB_URL}/ping"
##   right: env.DB_PING = "pg://${NOMAD_META_host}/shop/ping"
let unordered_runtime_variable = rule("unordered-runtime-variable", "warn")

## A template's text holds one of Nomad's variables as `${…}`, which the node writes to the file as
## it is. Scripts are passed over, and so are tasks that show signs of filling it in themselves.
##   wrong in a task: template."local/a.yaml".data = "key: ${NOMAD_SECRETS_DIR}/key.pem"
##   right: template."local/a.yaml".data = 'key: {{ env "NOMAD_SECRETS_DIR" }}/key.pem'
let placeholder_in_template = rule("placeholder-in-template", "warn")

let in_service_names = ["JOB", "TASKGROUP", "TASK", "BASE"]

# Each scope is worked out when a field first needs it, and then serves all its fields.
let scopes_of = fn(job) => {
  for name, g in job.group {
    "\(name)" = {
      own = variables.scope(job, g, null)
      task = { for key, t in g.task { "\(key)" = variables.scope(job, g, t) } }
    }
  }
}

# The blocks of a job or a group that are handed down count for each task below them.
let scopes_at = fn(all, path) => (
  let group = all[path[1]],
  if path[0] != "group" then [for g in all => for within in g.task => within]
  else if path[2] == "task" then [group.task[path[3]]]
  else if path[2] in ["meta", "secret"] || path[2] != "service" && "dns" in path then
    values(group.task)
  else [group.own]
)

let never_filled = fn(name) => rules.unfilled_placeholder(
  "holds `${\(name)}`, and Nomad fills in no such variable there",
  help = "write the value out, or take it from one of the file's own variables"
)

let racing = fn(name, block) => unordered_runtime_variable(
  "reads `\(name)` from the same `\(block)`, whose entries the node fills in no fixed order",
  help = "so it may stay as text; write the value out, or share it through a variable of the file"
)

let left_as_text = fn(name, found, within) => unset_names.unset_runtime_variable(
  "reads \(unset_names.described(name, found, within)), so it stays as text",
  help = unset_names.advice(name, found, within)
)

# Many programs fill in `${…}` of their own in what they get, so a strange name alone proves little.
let is_meant_for_nomad = fn(name, found, within, stage) =>
  found != null
  || unset_names.is_nomads(name)
  || unset_names.is_from_file(name, within)
  || name in within.env
  || (!variables.may_inherit(within, stage) || unset_names.is_unlikely_on_a_node(name))
    && (
      stage == "setup"
      || unset_names.is_meta_key(name, within)
      || stage == "start" && unset_names.advice(name, found, within) != null
    )

let in_filled_field = fn(name, scopes, stage, key) => (
  let answers = [for within in scopes => variables.find(name, within, stage)],
  let is_own = stage == "env" && name == key,
  if len(scopes) == 0 then null
  else if is_own && variables.is_racing(answers[0]) then
    if variables.may_inherit(scopes[0], stage) then null
    else unset_names.unset_runtime_variable(
      "reads `\(name)` itself, so it stays as text",
      help = "the node sees neither an image's variables nor yours; write the whole value"
    )
  else if lists.any(answers, variables.is_racing) then racing(name, stage)
  else if lists.all(answers, variables.is_unset)
    && is_meant_for_nomad(name, answers[0], scopes[0], stage)
  then left_as_text(name, answers[0], scopes[0])
  else null
)

let is_script = fn(file, command_line) => (
  let base = patterns.regex_replace(file.destination ?? "", '.*/', ""),
  file.data =~ '\A\s*#!|(?m)^\s*export '
  || base =~ '\.(sh|bash|ps1|js|ts|py|rb|groovy|nomad|hcl)$'
  || str(file.perms) =~ '[57]..$'
  || command_line =~ '(sh|source|\s\.)\s+(-\w+\s+)*\S*' + patterns.regex_escape(base)
)

# Flags that ask a program to fill in `${NAME}` in its settings, and programs that always do.
let fills_in = '(?i)expand.?env|envsubst|beat\b|otel|opentelemetry|telegraf|vector|fluent|grafana|' +
  'haproxy|jenkins|casc|logstash|elasticsearch|kibana|keycloak|compose|log4j|logback|application\.'

# Gives the warning for each name in a template, whose text is searched once for them all.
let in_template = fn(file, task) => (
  let command_line =
    patterns.regex_replace(builtin.to_json(task.config, false), '"args":|[\[\]",]', " "),
  let is_run = is_script(file, command_line),
  let is_expanded = "\(command_line) \(file.destination ?? "")" =~ fills_in,
  # The arguments of these functions have rules of their own.
  let arguments = [
    for call in patterns.find_all(file.data, '\b(?:nomadVar|env|mustEnv)\w*\s+"[^"\n]*') =>
      for written in patterns.find_all(call, '\$\{[^}]*') => written
  ],
  fn(name) =>
    if !unset_names.is_nomads(name)
      || is_run
      || !builtin.contains(name, ".") && is_expanded
      || "${" + name in arguments
    then null
    else placeholder_in_template(
      "holds `${\(name)}`, which the node does not fill in within a template",
      help = "write `\(file.left_delimiter) env \"\(name)\" \(file.right_delimiter)`"
    )
)

# Gives the warning for each name in a field, or null.
let judge_of = fn(field, path, scopes) => (
  let stage = if field.fate == "name" then "start" else field.fate,
  if field.fate == null then fn(name) => if unset_names.is_nomads(name) then never_filled(name) else null
  else if field.fate == "template" then in_template(field.block, scopes[0].task)
  else fn(name) =>
    if field.fate == "name" && name in in_service_names then null
    else in_filled_field(name, scopes, stage, lists.last(path))
)

let placed = fn(message, mention) => message & { below = mention.below, bytes = mention.bytes }

{
  let job = self
  let scopes = scopes_of(job)

  for mentions in lists.group_by(builtin.placeholders(job), fn(it) => builtin.to_json(it.below, false)) {
    let path = mentions[0].below
    let field = fields.at_path(job, path)
    let judge = judge_of(field, path, scopes_at(scopes, path))

    for mention in if field.fate == "exempt" then [] else mentions {
      let warning = judge(mention.path)

      # `var` and `local` have an error of their own.
      if !(mention.name in ["var", "local"]) {
        if field.fate == "fatal" {
          fail placed(never_filled(mention.path), mention)
        } else if warning != null {
          warn placed(warning, mention)
        }
      }
    }
  }
}
