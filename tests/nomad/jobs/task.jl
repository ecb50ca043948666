# The fields of a task, and of the blocks inside it.

job.task.group.main = {
  task.app = {
    name = "server"
    driver = "exec"
    config.command = "/bin/server"
    user = "shop"
    leader = true
    kind = "custom"
    kill_signal = "SIGINT"
    kill_timeout = "1m30s"
    shutdown_delay = "3s"
    env = { MODE = "live", WORKERS = 4, RATIO = 0.5, DEBUG = false, NODE = "${node.unique.name}" }
    meta.version = "1.10"
    constraints = [{ attribute = "${attr.vault.version}", operator = "is_set" }]
    affinities =
      [{ attribute = "${meta.disks}", operator = "set_contains_any", value = "ssd,nvme" }]
    restart = { attempts = 7, interval = "1h" }
    consul.namespace = "shop"
    logs = { max_files = 3, max_file_size = 20, disabled = true, enabled = true }
    resources = {
      cpu = 500
      memory = 256
      memory_max = 1024
      secrets = 4
      disk = 50
      iops = 10
      network.port.legacy = {}
      networks = [{ port.older.static = 9000 }]
      device.graphics = {
        name = "nvidia/gpu"
        count = 2
        constraints = [{ attribute = "${device.attr.memory}", operator = ">=", value = "2 GiB" }]
        affinities = [{ attribute = "${device.model}", value = "T4" }]
      }
    }
    template.settings = {
      destination = "local/app.conf"
      data = "port = [[ env \"NOMAD_PORT_legacy\" ]]\n"
      change_mode = "signal"
      change_signal = "SIGUSR1"
      splay = "12s"
      perms = "0600"
      uid = 1000
      gid = 0
      left_delimiter = "[["
      right_delimiter = "]]"
      error_on_missing_key = true
      vault_grace = "15s"
      wait = { min = "2s", max = "9s" }
    }
    template."secrets/app.env" = { source = "local/env.tpl", env = true, once = true }
    template."local/routes" = {
      data = "{{ key \"routes\" }}"
      change_mode = "script"
      change_script =
        { command = "/bin/reload", args = ["-q"], timeout = "20s", fail_on_error = true }
    }
    artifact."local/site".source = "https://example.com/site.tar.gz"
    artifact.binary = {
      source = "https://example.com/server"
      destination = "local/server"
      mode = "file"
      insecure = true
      chown = true
      options = { checksum = "md5:0123456789abcdef0123456789abcdef", archive = false }
      headers.X-Team = "shop"
    }
    identity.outside = {
      name = "cloud"
      aud = ["example.com"]
      ttl = "1h"
      file = true
      filepath = "local/cloud.jwt"
      change_mode = "signal"
      change_signal = "SIGHUP"
      service_name = "shop"
    }
    identity.default = { env = true, file = true }
    vault = {
      role = "shop"
      env = false
      disable_file = true
      change_mode = "signal"
      change_signal = "SIGUSR2"
      allow_token_expiration = true
      policies = ["shop"]
    }
    secret.database = { name = "db", provider = "vault", path = "shop/db", config.engine = "kv_v2" }
    secret.licence = { provider = "keeper", path = "licence", env.REGION = "eu" }
    action.flush = { name = "flush-cache", command = "/bin/flush", args = ["--all"] }
    scaling.cpu = { min = 100, max = 2000, policy.cooldown = "5m" }
    scaling.mem.max = 4096
  }
  task.disks = {
    driver = "custom"
    lifecycle = { hook = "poststart", sidecar = true }
    resources = { cores = 2, memory_max = -1 }
    csi_plugin = {
      id = "disks"
      type = "monolith"
      mount_dir = "/plugin"
      stage_publish_base_dir = "/staging"
      health_timeout = "2m"
    }
  }
}
