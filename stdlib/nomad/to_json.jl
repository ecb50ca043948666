# `toJson(job)`: a job in the shape of Nomad's API, which `json.Job` describes.

let api = import "api.jl"
let Job = import "blocks/job.jl"

fn(job: Job) => api.encode(Job, job)
