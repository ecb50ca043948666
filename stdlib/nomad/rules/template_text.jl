# What a template's text may say. The server stores it unread, and the task fails when it renders.

let strings = import "../../std/strings.jl"
let inheritance = import "../inheritance.jl"
let running = import "../templates/running.jl"
let variables = import "../variables.jl"
let env_lookups = import "../variables/lookups.jl"

## A template's text is not a valid Go template. Nomad's server stores it unread, and the task fails
## when the node renders it.
##   wrong in a task: template."local/a".data = '{{ if env "DEBUG" }}verbose'
##   right: template."local/a".data = '{{ if env "DEBUG" }}verbose{{ end }}'
let template_syntax = rule("template-syntax", "late")

## A template calls a function that Nomad's templates do not have. The task fails when the node
## renders it. Text meant for another program needs other delimiters.
##   wrong in a task: template."local/a".data = '{{ env "USER" | toUper }}'
##   right: template."local/a".data = '{{ env "USER" | toUpper }}'
let unknown_template_function = rule("unknown-template-function", "late")

## A template reads from Vault, but its task has no `vault` block and so no token. Unless the
## node has a token of its own, the template never renders, and the task does not start.
##   both in a task: template."secrets/a".data = '{{ with secret "kv/db" }}{{ .Data.key }}{{ end }}'
##   right: vault = {}
let template_without_vault = rule("template-without-vault", "warn")

## A template calls a function that is on the nodes' `function_denylist` by default. Unless your
## nodes allow it, the task fails when the template renders.
##   wrong in a task: template."local/a".data = '{{ plugin "hostname" }}'
##   right: template."local/a".data = '{{ env "attr.unique.hostname" }}'
let denied_template_function = rule("denied-template-function", "warn")

let intended = fn(name) =>
  if running.function("sprig_\(name)") != null then "sprig_\(name)"
  else strings.nearest(name, running.names)

let advice = fn(near) =>
  if near != null then "did you mean `\(near)`?"
  else "if this is meant for another program, set `left_delimiter` and `right_delimiter`"

let unknown_function = fn(call) => unknown_template_function({
  message = "calls `\(call.name)`, which is not a function of Nomad's templates"
  help = advice(intended(call.name))
  bytes = call.bytes
})

let lacks_vault = fn(call) => template_without_vault({
  message = "calls `\(call.name)`, but the task has no access to Vault"
  help = "add a `vault` block to the task, its group or its job"
  bytes = call.bytes
})

let denied = fn(call) => denied_template_function({
  message = "calls `\(call.name)`, which nodes forbid by default"
  help = "do without it, or take it off the nodes' `function_denylist`"
  bytes = call.bytes
})

let vault_functions = ["secret", "secrets", "pkiCert"]
let is_denied = fn(declaration) => builtin.kind(declaration) == "record" && (declaration?.is_denied ?? false)

{
  let job = self

  for g in job.group {
    for t in g.task {
      let within = variables.scope(job, g, t)

      for file in t.template {
        if file.data != null && builtin.contains(file.data, file.left_delimiter) {
          let result = running.run(t, file)
          for flaw in result.flaws {
            fail template_syntax(flaw) at file.data
          }
          for call in result.calls {
            assert call.declaration != null else unknown_function(call) at file.data
            assert !(call.name in vault_functions) || inheritance.vault(job, g, t) != null
            else lacks_vault(call) at file.data
            if is_denied(call.declaration) { warn denied(call) at file.data }
          }
          for finding in result.findings {
            fail running.message(finding) at file.data
          }
          for message in env_lookups.findings(result.lookups, within) {
            fail message at file.data
          }
        }
      }
    }
  }
}
