# The three fields of a group that its `disconnect` block replaces. They stand alone in Nomad 1.7,
# are deprecated from 1.8, and are ignored in the end.

let inheritance = import "../inheritance.jl"
let rules = import "../rules.jl"
let versions = import "../versions.jl"

## Nomad ignores `max_client_disconnect`, `stop_after_client_disconnect` and
## `prevent_reschedule_on_lost`. The group's `disconnect` block replaces them.
##   wrong in a group: max_client_disconnect = "1h"
##   right: disconnect.lost_after = "1h"
let ignored_disconnect_field = rule("ignored-disconnect-field", "warn")

## `max_client_disconnect`, `stop_after_client_disconnect` and `prevent_reschedule_on_lost` still
## work in Nomad 1.8 and 1.9, and no later. The group's `disconnect` block replaces them.
##   both in jobc.toml: nomad = "1.9.7"
##   wrong in a group: max_client_disconnect = "1h"
##   right: disconnect.lost_after = "1h"
let deprecated_disconnect_field = rule("deprecated-disconnect-field", "warn")

let prevent = "prevent_reschedule_on_lost"

let replacement = fn(field) => versions.replacement(stanza.group, field)
let new_name = fn(field) => builtin.substring(replacement(field), len("disconnect."), 100)

let advice = fn(field) =>
  "write `\(replacement(field))\(if field == prevent then " = false" else "")` instead"

let written = fn(group) => [
  for field in ["max_client_disconnect", "stop_after_client_disconnect", prevent] =>
    if !(group[field] in [null, false]) => field
]

let moved = fn(group, field) => (
  let target = [group, "disconnect", new_name(field)],
  [
    { remove = [group, field] }
    if field == prevent => { set = target, to = false }
    if field != prevent && (group.disconnect == null || group.disconnect[new_name(field)] == null) =>
      { set = target, from = [group, field] }
  ]
)

# Nomad takes any value in a field that it ignores, but not in the `disconnect` block.
let can_move = fn(group, field) =>
  if field == prevent then true
  else if group[field] < "0s" then false
  else if field == "max_client_disconnect" then group.disconnect?.stop_on_client_after == null
  else (group.disconnect?.lost_after ?? group.max_client_disconnect ?? "0s") <= "0s"

# A Nomad that has both spellings takes only one in a group, so the fields move together.
let all_moved = fn(group) => [for field in written(group) => for it in moved(group, field) => it]

let is_ignored = fn(field) => versions.ignores(stanza.group, field)
let has_block = !versions.before(builtin.field_note(stanza.group, "disconnect", "since"))

let about = fn(field, message) => { message = message, below = [field] }

let refusal = fn(group, field) =>
  if field != prevent && group[field] < "0s"
  then "must be at least \"0s\", but it is \"\(group[field])\""
  else if field == "stop_after_client_disconnect" && group.max_client_disconnect != null
  then "cannot be set together with `max_client_disconnect`"
  else if has_block && group.disconnect != null && (
    field != "max_client_disconnect"
    || group[field] > "0s"
    || (group.disconnect.lost_after ?? "0s") > "0s"
  )
  then "cannot be set together with `disconnect`"
  else null

let reschedules = fn(job, group) =>
  job.type in inheritance.reschedule
  && inheritance.field(inheritance.reschedule[job.type], job.reschedule, group.reschedule, "attempts") > 0

## The messages for a group that are errors. Each leads on from the group.
errors = fn(group) => [
  for field in written(group) => if !is_ignored(field) && refusal(group, field) != null =>
    about(field, rules.invalid_disconnect(refusal(group, field)))
]

## Those that are warnings.
warnings = fn(group) => [
  for field in written(group) => if is_ignored(field) => about(
    field,
    ignored_disconnect_field(
      "is ignored by Nomad",
      help = advice(field),
      edits = if can_move(group, field) then moved(group, field) else null
    )
  )
  for field in written(group) => if !is_ignored(field) && has_block && errors(group) == [] => about(
    field,
    deprecated_disconnect_field("is deprecated", help = advice(field), edits = all_moved(group))
  )
]

## The errors that depend on the job around the group.
errors_in = fn(job, group) => [
  if job.type in ["system", "sysbatch"]
    && (group.stop_after_client_disconnect ?? "0s") > "0s"
    && !is_ignored("stop_after_client_disconnect") => about(
      "stop_after_client_disconnect",
      rules.invalid_disconnect("is only for service and batch jobs, but this is a \(job.type) job")
    )
  if group[prevent] == true
    && group.max_client_disconnect != null
    && !is_ignored(prevent)
    && reschedules(job, group) => about(
      prevent,
      rules.invalid_disconnect(
        "cannot be true beside `max_client_disconnect` while `reschedule` allows attempts",
        help = "set `reschedule.attempts = 0`"
      )
    )
]
