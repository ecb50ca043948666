let api = import "../api.jl"
let types = import "../types.jl"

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
}
