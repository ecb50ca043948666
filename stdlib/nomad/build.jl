# What `jobc build` and `jobc check` merge into a file.

job.*: import "blocks/job.jl"
job.[key] = { id ?= key, name ?= key }
