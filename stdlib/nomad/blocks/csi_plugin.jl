let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"

## A CSI plugin's staging folder starts with the folder of its socket, so one mount would cover the
## other. Nomad refuses the job.
##   both in a task: csi_plugin = { id = "ebs", type = "node", mount_dir = "/csi" }
##   wrong: csi_plugin.stage_publish_base_dir = "/csi/stage"
##   right: csi_plugin.stage_publish_base_dir = "/local/csi"
let invalid_csi_plugin = rule("invalid-csi-plugin", "error")

let or_default = fn(folder, default) => if rules.is_set(folder) then folder else default

{
  ## The name by which volumes know the plugin.
  id: types.NonEmpty & api.key("ID")
  ## Whether the task mounts volumes on its node, manages them for the cluster, or does both.
  type: "node" | "controller" | "monolith"
  ## The folder inside the task in which the plugin makes its socket.
  mount_dir: String ?= "/csi"
  ## The folder inside the task in which volumes are staged and published.
  stage_publish_base_dir: String ?= "/local/csi"
  ## How long the plugin has to become healthy.
  health_timeout: Duration ?= "30s"

  # Nomad compares the text, so to it "/csi-data" is within "/csi".
  let socket_dir = or_default(mount_dir, "/csi")
  let stage_dir = or_default(stage_publish_base_dir, "/local/csi")
  if stage_dir == "/local/csi" {
    assert !strings.starts_with(stage_dir, socket_dir) else invalid_csi_plugin(
      "must not be the start of `stage_publish_base_dir`, which is \"\(stage_dir)\""
    ) at mount_dir
  } else {
    assert !strings.starts_with(stage_dir, socket_dir)
    else invalid_csi_plugin("must not start with `mount_dir`, which is \"\(socket_dir)\"")
    at stage_publish_base_dir
  }
}
