import "db.jl" with { job.db.priority = 10 }
