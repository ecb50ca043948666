# jobc check --error-format short --policy support/misspelt-policy.jl
job.shop.group.web.task.app = { driver = "docker", config.image = "web:1" }
job.shop.group.api.task.app = { driver = "docker", config.image = "api:1" }
