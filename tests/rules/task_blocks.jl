# jobc check --error-format short
# The blocks within a task.

job.j.group.main.task.*.driver ?= "custom"

job.j.group.main.task = {
  templates.template = {
    "local/empty" = {}
    "local/both" = { data = "x", source = "local/x.tpl" }
    "../../outside".data = "x"
    "../alloc/shared".data = "x"
    nowhere = { data = "x", destination = null }
    "local/a".data = "x"
    again = { data = "y", destination = "local/a" }
    "local/b" = { data = "x", change_mode = "signal", change_signal = "" }
    "local/c" = { data = "A=1", change_mode = "signal", env = true }
    "local/d" = { data = "x", change_mode = "signal", change_signal = "HUP" }
    "local/e" = { data = "x", change_mode = "signal", change_signal = "sigusr1" }
    "local/f" = { data = "x", change_mode = "script" }
    "local/g" = { data = "x", change_mode = "script", change_script.args = ["reload"] }
    "local/h" = { data = "x", perms = "4755" }
    "local/i" = { data = "x", wait = { min = "1m", max = "10s" } }
  }

  artifacts.artifact = {
    *: { source: String ?= "https://example.com/a.tgz", .. }
    "local/../../../a" = {}
    "local/b".options.checksum = "d41d8cd98f00b204e9800998ecf8427e"
    "local/c".options.checksum = "sha265:00"
    "local/d".options.checksum = "md5:xyz"
    "local/e".options.checksum = "sha1:d41d8cd98f00b204e9800998ecf8427e"
    "local/f".options.checksum = "md5:D41D8CD98F00B204E9800998ECF8427E"
    "local/g".options.checksum = "${meta.checksum}"
  }

  identities.identity = {
    default.ttl = "1h"
    second.name = "default"
    third.name = ""
    a = { aud = ["a"], ttl = "1h", change_mode = "signal" }
    b = { aud = ["a"], ttl = "1h", change_signal = "SIGHUP" }
    c = { aud = ["a"], ttl = "1h", change_mode = "signal", change_signal = "SIGRELOAD" }
    d = { aud = ["a"], ttl = "1h", filepath = "local/token" }
  }

  silent.vault = { change_mode = "signal", change_signal = "" }
  misheard.vault = { change_mode = "signal", change_signal = "SIGHOP" }
  lower.kill_signal = "sigint"

  secrets.secret = {
    a = { provider = "nomad", path = "a", env.A = "1" }
    b = { provider = "plugin", path = "a", config.a = 1 }
  }

  actions.action = { ping.command = "ping", again = { name = "ping", command = "ping" } }
  payload.dispatch_payload.file = "../../../input"
  staged.csi_plugin = { id = "ebs", type = "node", stage_publish_base_dir = "/csi/stage" }
  mounted.csi_plugin = { id = "ebs", type = "node", mount_dir = "/local" }
  gpus.resources.device.gpu.constraints = [{ operator = "distinct_hosts" }]
  near.resources = { device.gpu = {}, numa.devices = ["gpus"] }
  negative.resources = { cores = 1, cpu = -1 }
  unscheduled.schedule = {}
  short.schedule.cron = { start = "30 9 * * *", end = "17", timezone = "Europe/Pariss" }
  often.schedule.cron = { start = "0 0,30 9 * * *", end = "0 */2" }
}
