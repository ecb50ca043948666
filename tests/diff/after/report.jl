job.report = { type = "batch", periodic.crons = ["@daily"], group.run.task.app = (import "lib.jl").app }
