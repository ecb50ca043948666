# The fields of a group, its networks and its volumes.

job.group = {
  group.main = {
    name = "front end"
    count = 4
    meta.team = "web"
    constraints = [{ attribute = "${meta.rack}", operator = "distinct_property", value = 2 }]
    affinities = [{ attribute = "${node.class}", value = "big" }]
    spreads = [{ attribute = "${meta.rack}" }]
    shutdown_delay = "8s"
    max_client_disconnect = "1h"
    stop_after_client_disconnect = "2h"
    prevent_reschedule_on_lost = true
    consul = { namespace = "shop", partition = "retail" }
    ephemeral_disk = { size = 500, sticky = true, migrate = true }
    restart =
      { attempts = 5, interval = "10m", delay = "20s", mode = "delay", render_templates = true }
    disconnect = { lost_after = "6h", replace = false, reconcile = "keep_original" }
    scaling = {
      min = 2
      max = 9
      enabled = false
      type = "horizontal"
      policy =
        { cooldown = "1m", check.load = { source = "prometheus", strategy.target-value.target = 70 } }
    }
    network = {
      mode = "bridge"
      hostname = "front"
      device = "eth1"
      cidr = "192.0.2.0/24"
      ip = "192.0.2.7"
      mbits = 20
      dns = { servers = ["192.0.2.53"], searches = ["example.com"], options = ["ndots:2"] }
      cni.args = { zone = "a", mtu = 1400 }
      port.http = { to = 8080, host_network = "public" }
      port.secure = { name = "https", static = 443, to = 8443 }
      port.same.to = -1
    }
    networks = [
      { mode = "host", port.shared = { static = 53, ignore_collision = true } }
      { reserved_ports.old.static = 7000 }
    ]
    volume.certificates = {
      name = "certs"
      type = "host"
      source = "ca-certificates"
      read_only = true
      sticky = true
    }
    volume.data = {
      type = "csi"
      source = "shop-data"
      access_mode = "single-node-writer"
      attachment_mode = "file-system"
      per_alloc = true
      mount_options = { fs_type = "ext4", mount_flags = ["noatime"] }
    }
    task.app = {
      driver = "custom"
      volume_mount.data.destination = "/data"
      volume_mount.trust = {
        volume = "certs"
        destination = "/etc/ssl"
        read_only = true
        propagation_mode = "host-to-task"
        selinux_label = "Z"
      }
    }
  }
  group.remote = {
    disconnect.stop_on_client_after = "5m"
    task.app.driver = "custom"
  }
}
