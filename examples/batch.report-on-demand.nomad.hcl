job "report-on-demand" {
  type = "batch"
  parameterized {
    payload       = "required"
    meta_required = ["customer"]
    meta_optional = ["format"]
  }
  meta {
    format = "pdf"
  }
  group "report" {
    restart {
      attempts = 1
      delay    = "30s"
      mode     = "fail"
    }
    reschedule {
      attempts = 1
      interval = "1h"
    }
    task "render" {
      driver = "docker"
      dispatch_payload {
        file = "query.json"
      }
      config {
        image = "example/reports:5.0.1"
        args = [
          "--customer=${NOMAD_META_customer}",
          "--format=${NOMAD_META_format}",
          "--query=${NOMAD_TASK_DIR}/query.json",
        ]
      }
      resources {
        cpu    = 1000
        memory = 1024
      }
    }
  }
}
