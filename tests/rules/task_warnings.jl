# jobc check --error-format short
# What Nomad warns of in a task, or drops in silence.

job.j.group.main = {
  volume.conf = { type = "host", source = "conf" }
  service.a.identity = { aud = ["a", "b"], ttl = "1h" }
  service.b.identity = { aud = ["a"], env = true }

  task.*.driver ?= "custom"
  task.typo = { driver = "dokcer", config.image = "a:1" }
  task.plugin.driver = "exec2"
  task.old = {
    resources = { disk = 500, iops = 10, network.mode = "host" }
    logs.enabled = false
    vault.policies = ["read"]
    template."local/a" = { data = "x", vault_grace = "15s" }
    service.c.check.up = { type = "script", command = "true", interval = "9s", timeout = "2s" }
    service.c.check.up.task = "typo"
  }
  task.tokens.identity = {
    default.env = true
    open.ttl = "1h"
    shared = { aud = ["a", "b"], ttl = "1h" }
    lasting.aud = ["a"]
    stale = { aud = ["a"], ttl = "1h", env = true }
    vault_default = { aud = ["vault.io"], ttl = "1h" }
  }
  task.covered = {
    volume_mount.conf.destination = "/local/conf"
    template."local/conf/a".data = "x"
    template."local/config".data = "x"
  }
}
