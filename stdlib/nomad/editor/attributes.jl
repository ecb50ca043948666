# The properties of a node that an editor offers, each with what it is. Nodes have many more.

"attr.kernel.name" = "The node's kernel, such as `linux`."
"attr.kernel.version" = "The version of the node's kernel."
"attr.os.name" = "The node's operating system, such as `ubuntu`."
"attr.os.version" = "The version of the node's operating system."
"attr.cpu.arch" = "The node's architecture, such as `amd64` or `arm64`."
"attr.cpu.numcores" = "How many cores the node has."
"attr.memory.totalbytes" = "How much memory the node has."
"attr.nomad.version" = "The node's release of Nomad."
"attr.unique.hostname" = "The node's host name."
"attr.unique.network.ip-address" = "The node's own IP address."
"meta." = "Starts the name of an entry in the node's own `meta`."
