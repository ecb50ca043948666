# A list of Linux capabilities, in either case, with or without `CAP_`.

let strings = import "../../std/strings.jl"
let option = import "option.jl"

let names = [
  "all", "audit_control", "audit_read", "audit_write", "block_suspend", "bpf", "checkpoint_restore"
  "chown", "dac_override", "dac_read_search", "fowner", "fsetid", "ipc_lock", "ipc_owner", "kill"
  "lease", "linux_immutable", "mac_admin", "mac_override", "mknod", "net_admin", "net_bind_service"
  "net_broadcast", "net_raw", "perfmon", "setfcap", "setgid", "setpcap", "setuid", "sys_admin"
  "sys_boot", "sys_chroot", "sys_module", "sys_nice", "sys_pacct", "sys_ptrace", "sys_rawio"
  "sys_resource", "sys_time", "sys_tty_config", "syslog", "wake_alarm"
]

let bare = fn(text) => strings.trim_prefix(strings.lower(strings.trim(text)), "cap_")

List(option.text_that(
  "a Linux capability, such as \"net_admin\"",
  fn(text) => text == "" || bare(text) in names
))?
