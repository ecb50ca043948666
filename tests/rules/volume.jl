# The volumes that a group asks for. Each group has one mistake, but for `fine`.

let host = { type = "host", source = "data" }
let csi = {
  type = "csi"
  source = "data"
  access_mode ?= "single-node-writer"
  attachment_mode ?= "file-system"
}

job.*.group.*.task.app.driver = "custom"

job.shop.group = {
  dropped.volume.data = { type = "nfs", source = "data" }
  dropped-and-mounted = { volume.data.source = "data", task.app.volume_mount.data.destination = "/d" }
  sticky.volume.data = host & { per_alloc = true, sticky = true }
  canaries = { update.canary = 1, volume.data = host & { per_alloc = true } }
  host-options.volume.data = host & { mount_options.fs_type = "ext4" }
  host-mode.volume.data = host & { access_mode = "multi-node-multi-writer" }
  reader.volume.data = host & { access_mode = "single-node-reader-only" }
  access.volume.data = csi & { access_mode = null }
  attachment.volume.data = csi & { attachment_mode = null }
  block.volume.data = csi & { attachment_mode = "block-device", mount_options.fs_type = "ext4" }
  many = { count = 2, volume.data = csi }

  fine = { count = 2, volume.data = csi & { per_alloc = true } }
}
job.system = { type = "system", group.main.volume.data = host & { per_alloc = true } }
