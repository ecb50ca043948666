job.*.group.*.count: <= 5
