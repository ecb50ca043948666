job.*.group.*.count: <= 10
job.*: {
  ..
  if self.type == "bacth" { warn "is a batch job" }
}
