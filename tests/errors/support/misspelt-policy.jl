job.*.group.*.cuont: <= 5
