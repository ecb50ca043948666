let api = import "../api.jl"
let rules = import "../rules.jl"
let versions = import "../versions.jl"

let AccessMode = "single-node-reader-only" | "single-node-writer"
  | "single-node-single-writer" | "single-node-multi-writer"
  | "multi-node-reader-only" | "multi-node-single-writer" | "multi-node-multi-writer" | ""

let host_modes = [
  "single-node-reader-only", "single-node-writer", "single-node-single-writer", "single-node-multi-writer"
]

let required_for_csi = fn(example) => rules.invalid_volume(
  "is required for a CSI volume",
  help = "write what the volume was registered with, such as \"\(example)\""
)

let MountOptions = {
  ## The file system, such as `ext4`.
  fs_type: String? & api.key("FSType")
  ## Flags for `mount`, such as `noatime`.
  mount_flags: List(String) & api.unordered
}

{
  ## The name by which tasks mount the volume. Its key by default.
  name: String?
  ## Whether the volume is a folder on the node (`host`), or comes from a storage plugin (`csi`).
  type: String?
  ## The volume's name on the node or in the cluster. A `host` or `csi` volume must have it.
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
  sticky: Bool & api.since("1.10.0") ?= false

  # Nomad drops a volume of any other type unread: see rules/volumes.jl.
  if type == "host" || type == "csi" {
    assert rules.is_set(source)
    else rules.invalid_volume("is required, to say which volume to use") at source
    assert !(per_alloc && sticky)
    else rules.invalid_volume("cannot be true together with `per_alloc`") at sticky

    if access_mode == "single-node-reader-only"
      || access_mode == "multi-node-reader-only" && type == "csi" {
      assert read_only else rules.invalid_volume(
        "allows only reading, but the volume is not `read_only`",
        help = "set `read_only = true`",
        edits = rules.setting(["read_only"], true)
      ) at access_mode
    }
  }

  if type == "host" {
    assert mount_options == null
    else rules.invalid_volume("is only for CSI volumes") at mount_options
    assert !rules.is_set(access_mode) || access_mode in host_modes else rules.invalid_volume(
      rules.unknown("a mode for a host volume", access_mode, host_modes, null)
    ) at access_mode

    if versions.before("1.10.0") {
      let modeless = versions.needs("1.10.0", "is set for a host volume")
      assert !rules.is_set(access_mode) else modeless at access_mode
      assert !rules.is_set(attachment_mode) else modeless at attachment_mode
    }
  } else if type == "csi" {
    assert rules.is_set(access_mode) else required_for_csi("single-node-writer") at access_mode
    assert rules.is_set(attachment_mode) else required_for_csi("file-system") at attachment_mode
    assert attachment_mode != "block-device" || mount_options == null
    else rules.invalid_volume("must be left out for a block device, which is not mounted")
    at mount_options
  }
}
