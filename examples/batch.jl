# One program as two batch jobs: one on a timetable, and one on demand.
#
#     jobc run batch.jl
#     nomad job dispatch -meta customer=acme report-on-demand query.json

let report = {
  type = "batch"
  group.report = {
    # Try once more on the same node, and then once on another.
    restart = { attempts = 1, delay = "30s", mode = "fail" }
    reschedule = { attempts = 1, interval = "1h" }
    task.render = {
      driver = "docker"
      config.image = "example/reports:5.0.1"
      resources = { cpu = 1000, memory = 1024 }
    }
  }
}

job.report-nightly = report & {
  periodic = { crons = ["30 4 * * *"], time_zone = "Europe/Berlin", prohibit_overlap = true }
  group.report.task.render.config.args = ["--all-customers"]
}

job.report-on-demand = report & {
  parameterized = { payload = "required", meta_required = ["customer"], meta_optional = ["format"] }
  # For a dispatch that names no format.
  meta.format = "pdf"
  group.report.task.render = {
    dispatch_payload.file = "query.json"
    config.args = [
      "--customer=${NOMAD_META_customer}"
      "--format=${NOMAD_META_format}"
      "--query=${NOMAD_TASK_DIR}/query.json"
    ]
  }
}
