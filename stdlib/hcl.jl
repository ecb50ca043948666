# `hcl` is one flat record: HCL's functions as Nomad has them, and what its expressions need.
#
# No parameter has a contract. Each function converts its own arguments, as HCL does, and a
# failure must stay a value that `hcl.try` can catch.

import "hcl/expressions.jl"
  & import "hcl/strings.jl"
  & import "hcl/collections.jl"
  & import "hcl/numbers.jl"
  & import "hcl/encodings.jl"
  & import "hcl/times.jl"
  & import "hcl/networks.jl"
  & import "hcl/files.jl"
