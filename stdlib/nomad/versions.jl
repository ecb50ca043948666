# The release of Nomad that jobs are checked for.
#
# A field's own releases are notes on it: see `since` and `until` in `api.jl`. A rule that changed
# from one release to the next asks `before`.

## The job uses a field or a value that the target release of Nomad does not have yet. That Nomad
## drops such a field in silence, and refuses such a value. `--nomad`, or `nomad` in `jobc.toml`,
## sets the target; `plan` and `run` ask the server.
##   both in jobc.toml: nomad = "1.7.7"
##   wrong in a group: disconnect.lost_after = "1h"
##   right: max_client_disconnect = "1h"
let newer_than_target = rule("newer-than-target", "error")

## No target is set, and the job uses something that only a Nomad after 1.11.3 takes. Say which
## release you run with `--nomad`, or with `nomad` in `jobc.toml`.
##   both in a group: reschedule.delay = "2s"
##   right in jobc.toml: nomad = "2.1"
let needs_newer_nomad = rule("needs-newer-nomad", "warn")

let stated = builtin.target()

## The release to judge by.
target = stated ?? "1.11.3"

## Whether the target is older than a release.
before = fn(release) => builtin.precedes(target, release)

## The message for what came with a release after the target. With no target it is a warning, even
## after `fail`. The `clause` says what is new, if that is not the field itself.
needs = fn(release, clause ?= null, instead ?= "remove it") => (
  let start = if clause == null then "needs" else "\(clause), which needs",
  if stated == null then needs_newer_nomad(
    "\(start) Nomad \(release) or later",
    help = "if you run that, say so with `nomad = \"\(release)\"` in jobc.toml"
  )
  else newer_than_target(
    "\(start) Nomad \(release) or later, but the target is \(stated)",
    help = instead
  )
)

let is_zero = fn(value) =>
  if builtin.kind(value) in ["list", "record"] then len(value) == 0 else value in [false, 0, ""]

## The message for a value of a field that is newer than the target, or null if nothing is lost.
of_new_field = fn(value, release) =>
  if is_zero(value) then null
  else needs(release, instead = "that Nomad does not know the field, so remove it")

## The message for `optional(…)` in the type of an HCL variable, or null if the target has it.
of_optional_type =
  if before("2.1.0") then needs("2.1.0", instead = "state every attribute, or leave `type` out")
  else null

## Whether the target ignores a schema's field, by the field's `until` note.
ignores = fn(schema, field) => !before(builtin.field_note(schema, field, "until"))

## What replaces such a field.
replacement = fn(schema, field) => builtin.field_note(schema, field, "replacement")
