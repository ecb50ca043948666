job.*.group.*.count: <= 10
job.*.priority ?= 60

for j in self.job {
  for g in j.group {
    assert g.count > 1 else "must leave a spare" at g.count
  }
}
