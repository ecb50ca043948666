# A metrics exporter on every Linux node, those that join later included.
#
#     jobc run system.jl

let collectors = ["processes", "interrupts"]

job.node-exporter = {
  type = "system"
  node_pool = "all"
  # Above the default of 50, so that it can displace other work on a full node.
  priority = 80
  constraints = [{ attribute = "${attr.kernel.name}", value = "linux" }]

  group.exporter = {
    network = { mode = "host", port.metrics.static = 9100 }

    # Each client's configuration must have a `host_volume "root"`.
    volume.root = { type = "host", source = "root", read_only = true }

    service.node-exporter = {
      provider = "nomad"
      port = "metrics"
      check.alive = { type = "tcp", interval = "30s", timeout = "2s" }
    }

    task.exporter = {
      driver = "docker"
      volume_mount.root = { destination = "/host", read_only = true }
      config = {
        image = "prom/node-exporter:v1.8.2"
        network_mode = "host"
        args = [
          "--path.rootfs=\(volume_mount.root.destination)"
          for name in collectors => "--collector.\(name)"
        ]
      }
      resources = { cpu = 50, memory = 64 }
    }
  }
}
