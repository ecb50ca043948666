# Each block with no more than it must have, so that all of its defaults show.

job.service = {
  update = {}
  migrate = {}
  reschedule = {}
  ui = {}
  constraints = [{ attribute = "${node.class}", value = "big" }]
  affinities = [{ attribute = "${node.class}", value = "big" }]
  spreads = [{ attribute = "${node.datacenter}", target.dc1 = {} }]
  group.main = {
    update = {}
    migrate = {}
    reschedule = {}
    restart = {}
    disconnect = {}
    ephemeral_disk = {}
    consul = {}
    scaling.max = 3
    network = { port.http = {}, dns = {}, cni = {} }
    volume.data = { type = "host", source = "data" }
    service.unnamed = {
      name = null
      port = "http"
      weights = {}
      check_restart = {}
      check.unnamed = { name = null, type = "tcp", interval = "10s", timeout = "2s" }
    }
    task.app = {
      driver = "custom"
      resources.device.gpu = {}
      logs = {}
      restart = {}
      vault = {}
      consul = {}
      identity.default = {}
      lifecycle.hook = "prestart"
      service.unnamed.name = null
      volume_mount.data.destination = "/data"
      csi_plugin = { id = "disks", type = "node" }
      artifact.folder = { destination = null, source = "https://example.com/a.zip" }
      artifact.file = { destination = null, source = "https://example.com/b.txt", mode = "file" }
      template."local/plain".data = "a"
      template."local/signal" = { data = "a", change_mode = "signal" }
      template."local/script" = {
        data = "a"
        change_mode = "script"
        change_script.command = "/bin/reload"
        wait = {}
      }
    }
  }
  group.sidecar = {
    network.mode = "bridge"
    service.plain = { port = 80, connect.sidecar_service = {} }
    service.tuned = {
      port = 81
      connect.sidecar_task = {}
      connect.sidecar_service.proxy = { expose = {}, upstreams.db.mesh_gateway = {} }
    }
    task.app.driver = "custom"
  }
  group.transparent = {
    network.mode = "bridge"
    service.app = { port = 80, connect.sidecar_service.proxy.transparent_proxy = {} }
    task.app.driver = "custom"
  }
  group.gateway = {
    network = { mode = "bridge", port.wan = {} }
    service.edge = { port = "wan", connect.gateway = { mesh = {}, proxy = {} } }
  }
}

job.batch = {
  type = "batch"
  periodic.crons = ["@daily"]
  parameterized = {}
  reschedule = {}
  group.main = {
    restart = {}
    task.app = { driver = "custom", dispatch_payload = {} }
  }
}
