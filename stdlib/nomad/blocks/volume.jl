let api = import "../api.jl"
let rules = import "../rules.jl"

let AccessMode = "single-node-reader-only" | "single-node-writer"
  | "single-node-single-writer" | "single-node-multi-writer"
  | "multi-node-reader-only" | "multi-node-single-writer" | "multi-node-multi-writer" | ""

let MountOptions = {
  ## The file system, such as `ext4`.
  fs_type: String? & api.key("FSType")
  ## Flags for `mount`, such as `noatime`.
  mount_flags: List(String)
}

{
  ## The name by which tasks mount the volume. Its key by default.
  name: String?
  ## Whether the volume is a folder on the node, or comes from a storage plugin.
  type: (String & late("host" | "csi"))?
  ## The volume's name on the node or in the cluster.
  source: String?
  ## Whether the group only reads the volume.
  read_only: Bool ?= false
  ## Who may use the volume at the same time.
  access_mode: (String & late(AccessMode))?
  ## Whether the volume appears as files or as a device.
  attachment_mode: (String & late("file-system" | "block-device" | ""))?
  ## How a CSI volume is mounted.
  mount_options: MountOptions?
  ## Whether each allocation has a volume of its own, called `SOURCE[INDEX]`.
  per_alloc: Bool ?= false
  ## Whether a replacement allocation must get the very same host volume.
  sticky: Bool ?= false

  assert type != null else late({
    message = "is required, or Nomad drops the volume"
    help = "write `type = \"host\"` or `type = \"csi\"`"
  }) at type
  assert rules.is_set(source) || type != "host" && type != "csi"
  else "is required, to say which volume to use" at source
}
