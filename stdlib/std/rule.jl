# Declares one of the stdlib's rules, and gives the function that makes its messages.
#
# The level is "error", "late" (an error that `--lenient` makes a warning) or "warn". The build lists
# each `rule("name", "level")` for users, with the `##` comment above it as its explanation.
fn(name, level) => fn(message, help ?= null, fix ?= null) =>
  { rule = name, level = level, message = message, help = help, fix = fix }
