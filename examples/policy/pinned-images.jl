# Every image names its version, so that a restart cannot bring a new one.

let is_pinned = fn(image) => image =~ '(@sha256:|:[^/]+$|\$\{)' && image !~ ':latest$'

job.*.group.*.task.*: {
  if self.driver == "docker" || self.driver == "podman" {
    assert is_pinned(self.config.image) else {
      message = "an image must have a tag other than `latest`, or a digest"
      help = "name the version that you tested, as in \"redis:7.4\""
    } at config.image
  }
  ..
}
