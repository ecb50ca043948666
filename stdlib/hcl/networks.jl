# IPv4 and IPv6 networks, written with a prefix length.

## The address with this number in the network. A negative number counts from the end.
##     hcl.cidrhost("10.0.0.0/24", -2) == "10.0.0.254"
cidrhost = fn(network, number) => builtin.hcl_cidrhost(network, number)

## The network's mask, as an address.
##     hcl.cidrnetmask("10.0.0.0/12") == "255.240.0.0"
cidrnetmask = fn(network) => builtin.hcl_cidrnetmask(network)

## The subnet with this number, among those whose prefix is longer by `bits`.
##     hcl.cidrsubnet("10.0.0.0/16", 8, 2) == "10.0.2.0/24"
cidrsubnet = fn(network, bits, number) => builtin.hcl_cidrsubnet(network, bits, number)

## One subnet after another, each with a prefix that is longer by its number of bits.
##     hcl.cidrsubnets("10.0.0.0/16", [8, 4]) == ["10.0.0.0/24", "10.0.16.0/20"]
cidrsubnets = fn(network, bits) => builtin.hcl_cidrsubnets(network, bits)
