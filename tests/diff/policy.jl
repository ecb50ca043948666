job.*.all_at_once = true
