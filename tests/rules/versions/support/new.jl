job.shop = {
  ui.description = "The shop"
  group.web = {
    disconnect.lost_after = "1h"
    network.mode = "cni/mesh"
    service.web = { port = 80, address_mode = "alloc_ipv6", connect.sidecar_service = {} }
    volume.data = { type = "host", source = "data", access_mode = "single-node-writer" }
    reschedule.delay = "2s"
    task.app = {
      driver = "raw_exec"
      config = { command = "app", work_dir = "/srv" }
      secret.db = { provider = "nomad", path = "db" }
      identity.default.extra_claims = ["node"]
      template."local/a" = { data = "a", once = true }
      template."local/b" = { data = "b", once = false }
      artifact."local/c" = { source = "https://a.example/c", options.checksum = "file:https://a.example/s" }
      csi_plugin = { id = "p", type = "node", stage_publish_base_dir = "/csi-data" }
    }
  }
}
