let api = import "../api.jl"
let types = import "../types.jl"
let option = import "option.jl"

let interfaces = ["ide", "scsi", "sd", "mtd", "floppy", "pflash", "virtio", "none"]

{
  ## The disk image to boot.
  image_path: types.Text & != ""
  ## How the disk is attached. Left out, it is `ide`.
  drive_interface: option.choice(interfaces)
  ## The architecture to emulate, such as `aarch64`.
  emulator: option.Text & api.since("1.11.1")
  ## The machine to emulate, such as `q35`.
  machine_type: option.Text & api.since("1.11.1")
  ## What runs the guest's code, such as `kvm`. Left out, it is `tcg`.
  accelerator: option.Text
  ## Further arguments for QEMU.
  args: option.Texts
  ## Whether the guest is asked to power down before it is killed.
  graceful_shutdown: option.Flag
  ## Whether to make a socket for QEMU's guest agent.
  guest_agent: option.Flag
  ## The guest's port for each port label.
  port_map: option.blocks(Map(option.Amount))
}
