# Advice for a size that is written with a unit, in a field that takes a number of MB.

let numbers = import "../std/numbers.jl"
let strings = import "../std/strings.jl"
let kinds = import "../std/values.jl"

let megabytes_in = { m = 1, mb = 1, mi = 1, mib = 1, g = 1024, gb = 1024, gi = 1024, gib = 1024 }

# "500m" is more likely thousandths of a core, as Kubernetes writes them.
let sizes_in = fn(text) => [
  for unit, factor in megabytes_in =>
    if text =~ "^ *[0-9]{1,9}(\\.[0-9]+)? *(?i:\(unit))$" && !strings.ends_with(text, "m") =>
      factor * numbers.parse_number(strings.trim(strings.substring(text, 0, -len(unit))))
]

## A help and a fix for "512MB", "1.5 GiB" or "2G", and null for any other value.
advice = fn(value) =>
  if !kinds.is_string(value) || sizes_in(value) == [] then null
  else {
    fix = numbers.floor(sizes_in(value)[0])
    help = "write a plain number of MB, with no unit: \(fix)"
  }
