# jobc check --error-format short
let web = import "support/web.jl"
job.shop.group.good = web(128)
job.shop.group.argument = web(1)
job.shop.group.override = web(128) with { task.app.resources.memory = 5 }
job.shop.group.addition = web(128) & { cuont = 3 }
