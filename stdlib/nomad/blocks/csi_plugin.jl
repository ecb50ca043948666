let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let paths = import "../paths.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"
let versions = import "../versions.jl"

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

  let socket_dir = or_default(mount_dir, "/csi")
  let stage_dir = or_default(stage_publish_base_dir, "/local/csi")
  if !versions.before("1.7.2") && strings.starts_with(stage_dir, socket_dir) {
    let is_default = stage_dir == "/local/csi"
    let clash =
      if is_default then "the start of `stage_publish_base_dir`, which is \"\(stage_dir)\""
      else "`mount_dir`, which is \"\(socket_dir)\""
    let field = if is_default then "mount_dir" else "stage_publish_base_dir"

    if paths.is_under(stage_dir + "/", socket_dir) {
      fail invalid_csi_plugin("must not \(if is_default then "be" else "start with") \(clash)")
      at self[field]
    } else if versions.before("2.0.1") {
      # An older Nomad compares the text, so to it "/csi-data" is within "/csi".
      fail versions.needs(
        "2.0.1",
        "makes \"\(stage_dir)\" start with the text \"\(socket_dir)\"",
        "give the two folders names that start differently"
      ) at self[field]
    }
  }
}
