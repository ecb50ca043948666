# Declares one of the stdlib's rules, and gives the function that makes its messages.
#
# The level is "error", "late" (an error that `--lenient` makes a warning), "warn", or "off" (a
# warning that `jobc.toml` must ask for). The build lists each `rule("name", "level")` for users,
# with the `##` comment above it as its explanation. The comment ends with examples, which
# `jobc rules NAME` prints and a test runs:
#
#   ##   wrong in a group: restart.interval = "1s"
#   ##   right: restart.interval = "30m"
#
# Each adds one line to the `wrong` example, the `right` one or `both`. It goes `in a job`, `in a group`
# or `in a task` of a minimal job, `in FILE` such as `jobc.toml`, or `in the command`, which is otherwise
# `jobc check example.jl` (or the first file, if there is no such program). With no `in`, it goes where
# the line above went, and at first in `example.jl`. A rule that is off is turned on for its examples.
#
# `fix` is the value that would mend the field. `edits` are changes to fields, made in the file's
# own language:
#
#   { remove = PATH }
#   { set = PATH, to = VALUE }          a string, a number, a Bool, a list of those, or {}
#   { set = PATH, from = PATH }         that field's expression; in a list with `listed = true`
#
# A path is a list of names, from a record that stands first in it, or else from the record that holds
# the field at fault. `[]` is that field. `safe` says that Nomad does the same after the edits.
fn(name, level) => fn(message, help ?= null, fix ?= null, edits ?= null, safe ?= false) =>
  { rule = name, level = level, message = message, help = help, fix = fix, edits = edits, safe = safe }
