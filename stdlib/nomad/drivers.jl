# The drivers whose options are checked. To add one, write its file in `drivers/` and its row here,
# and give it a branch in `blocks/task.jl`, which a test asks for.

## Runs a container with Docker.
docker = (import "drivers/images.jl").Docker & import "drivers/docker.jl"

## Runs a container with Podman. The node needs the plugin.
podman = (import "drivers/images.jl").Podman & import "drivers/podman.jl"

## Runs a program in a root folder and namespaces of its own.
exec = import "drivers/exec.jl"

## Runs a program straight on the node, with no isolation.
raw_exec = import "drivers/raw_exec.jl"

## Runs a JAR file or a class with the node's Java.
java = import "drivers/java.jl"

## Runs a virtual machine with QEMU.
qemu = import "drivers/qemu.jl"
