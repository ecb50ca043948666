# Runs a template, to check it or to render it.

let records = import "../../std/records.jl"
let strings = import "../../std/strings.jl"
let lookups = import "lookups.jl"
let own = import "functions.jl"
let sprig = import "sprig.jl"

## A template fails whenever a node renders it: it gives a function the wrong arguments, reads a
## field that is not there, or uses a lookup's result before the node has fetched it.
##   wrong in a task: template."local/a".data = '{{ env "NOMAD_DC" | add 1 }}'
##   right: template."local/a".data = '{{ env "NOMAD_CPU_LIMIT" | parseInt | add 1 }}'
let template_failure = rule("template-failure", "late")

## A template has such a mistake in a part that the node runs only for some data, such as the body of
## a `range` over a service. It fails once that part is reached.
##   wrong in a task: template."local/a".data = '{{ range nomadService "db" }}{{ .Host }}{{ end }}'
##   right: template."local/a".data = '{{ range nomadService "db" }}{{ .Address }}{{ end }}'
let likely_template_failure = rule("likely-template-failure", "warn")

## A template renders, but writes `<no value>` for something that is missing, or `%!` for a format
## that does not suit its values.
##   wrong in a task: template."local/a".data = 'port = {{ .Port }}'
##   right: template."local/a".data = '{{ range nomadService "db" }}port = {{ .Port }}{{ end }}'
let garbled_template_output = rule("garbled-template-output", "warn")

## `jobc render` could not give all that the node would write: the sample lacks something, or a
## function is one that jobc does not run. A placeholder in angle brackets stands there.
##   both in the command: jobc render example.jl
##   wrong in a task: template."local/a".data = '{{ key "shop/limit" }}'
##   right: template."local/a".data = '{{ keyOrDefault "shop/limit" "10" }}'
incomplete_rendering = rule("incomplete-rendering", "warn")

# These of sprig's have a twin, such as `mustFirst`, that differs only in how it fails.
let twinned = [
  "append", "chunk", "compact", "deepCopy", "first", "has", "initial", "last", "merge"
  "mergeOverwrite", "prepend", "push", "regexFind", "regexFindAll", "regexReplaceAll"
  "regexReplaceAllLiteral", "regexSplit", "rest", "reverse", "slice", "toDate"
  "toRawJson", "uniq", "without"
]
let twins = { for name in twinned { "must\(hcl.title(name))" = sprig[name] } }

## The declaration of a function, or null if templates have none of that name.
function = fn(name) =>
  if name in lookups then lookups[name]
  else if !strings.starts_with(name, "sprig_") then records.get(own, name)
  else (let bare = strings.trim_prefix(name, "sprig_"), records.get(sprig, bare) ?? records.get(twins, bare))

## The name of every function.
names = keys(lookups) + keys(own) + [for name in keys(sprig) + keys(twins) => "sprig_\(name)"]

## Runs one of a task's templates. The `world` answers its lookups: it has the `sample`, and `env`,
## which is `variables.value` for the task. With no world, each answer is unknown but for its type.
## If it `explores`, both branches of an unknown condition are run, and there is no text. It gives:
##
##   flaws      the messages for mistakes of syntax
##   calls      the first call of each function, as `{ name, bytes, declaration }`
##   findings   what went wrong, for `message`
##   lookups    each `{ name, argument, is_secret, bytes, is_reached, answer, reads }` whose argument is known
##   text       the output, or null if it fails; `has_placeholders` says if any of it is a guess
run = fn(task, file, world ?= null, explores ?= true) =>
  builtin.go_template(file.data, file.left_delimiter, file.right_delimiter, {
    functions = function
    types = import "types.jl"
    world = world
    explores = explores
    is_strict = file.error_on_missing_key
    is_alone = len(task.template) == 1
  })

## Runs a text with the `delimiters` of a template, and gives what was at hand when it last read a field
## of this name: `{ type, variables }`, with the `name` and `type` of each. Null if it never did.
at_field = fn(text, delimiters, name) =>
  builtin.go_template(text, delimiters.left_delimiter, delimiters.right_delimiter, {
    functions = function
    types = import "types.jl"
    explores = true
    sought = name
  }).seen

let rules = {
  "fails" = template_failure
  "may fail" = likely_template_failure
  "garbled" = garbled_template_output
  "blank" = incomplete_rendering
  "not rendered" = incomplete_rendering
}

## The message for one of the `findings`, to `fail` with: its rule says whether it is only a warning.
message = fn(finding) =>
  rules[finding.verdict]({ message = finding.message, help = finding.help, bytes = finding.bytes })
