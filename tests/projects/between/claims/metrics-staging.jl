import "metrics.jl" with { job.metrics.priority = 10 }
