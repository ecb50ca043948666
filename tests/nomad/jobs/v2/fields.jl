# The fields that Nomad 2.0 adds, and `extra_json` for those that come after.

job.report = {
  type = "batch"
  extra_json.Future = { Enabled = true }
  group.main = {
    max_run_duration = "1h"
    extra_json = { Count = 2, EphemeralDisk.Encrypted = true }
    task.app = {
      driver = "custom"
      extra_json.Futures = ["a", "b"]
      identity.cloud = { aud = ["example.com"], extra_claims = ["nomad_node_id"] }
      template."local/report.conf" = {
        data = "a"
        change_mode = "script"
        change_script = { command = "/bin/reload", run_on_first_render = true }
      }
    }
  }
}
