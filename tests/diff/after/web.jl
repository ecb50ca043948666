job.web.group.web.task.app = (import "lib.jl").app
