# `std` is one flat record. Its parts are separate files so that the Nomad schema can load only
# those that it uses.

import "std/strings.jl"
  & import "std/patterns.jl"
  & import "std/lists.jl"
  & import "std/records.jl"
  & import "std/numbers.jl"
  & import "std/durations.jl"
  & import "std/encodings.jl"
  & import "std/targets.jl"
  & import "std/values.jl"
