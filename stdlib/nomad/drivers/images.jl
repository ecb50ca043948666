# A container's `image`. It stands apart from the other options, since a Connect proxy needs none.

let strings = import "../../std/strings.jl"
let option = import "option.jl"

## An image's name for Docker.
DockerName = option.image(fn(text) => strings.trim_prefix(text, "https://"))

## An image's name for Podman. An archive goes by its path, which may be anything.
PodmanName = option.image(fn(text) =>
  if strings.starts_with(text, "oci-archive:") || strings.starts_with(text, "docker-archive:")
  then "archive"
  else strings.trim_prefix(text, "docker://")
)

Docker = {
  ## The image to run.
  image: DockerName
}

Podman = {
  ## The image to run.
  image: PodmanName
}
