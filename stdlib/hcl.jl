# `hcl` is one flat record: HCL's functions as Nomad has them, and what its expressions need.
#
# No parameter has a contract. Each function converts its own arguments, as HCL does, and a
# failure must stay a value that `hcl.try` can catch.

import "hcl/expressions.jl"
