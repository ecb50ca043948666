let numbers = import "../../std/numbers.jl"
let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"
let option = import "option.jl"
let Capabilities = import "capabilities.jl"

let Size = option.text_that("a whole number and then b, k, m or g, such as \"64m\"", fn(text) =>
  text == ""
  || strings.substring(text, -1) in ["b", "k", "m", "g"]
    && numbers.parse_int(strings.substring(text, 0, -1)) != null
)

let Hosts = List(option.text_that("of the form \"name:address\"", fn(text) =>
  (strings.position(text, ":") ?? 0) > 0 && strings.position(text, ":") < len(text) - 1
))?

let own_ipc_modes = ["", "private", "shareable"]

let IpcMode = option.text_that(
  "host, private, shareable, none, \"container:ID\", \"ns:PATH\" or \"task:NAME\"",
  fn(text) =>
    text in own_ipc_modes + ["host", "none"]
    || strings.contains(text, ":") && strings.split(text, ":")[0] in ["container", "ns", "task"]
)

let Auth = {
  ## The account at the registry.
  username: option.Text
  ## The account's password.
  password: option.Text
  ## Whether to check the registry's certificate, as by default.
  tls_verify: option.Flag
}

let Logging = {
  ## Where the output goes: `nomad`, as by default, or `journald`.
  driver: option.choice(["nomad", "journald"])
  ## The logging driver's options.
  options: option.Pairs
}

{
  ## The command, instead of the image's.
  command: option.Text
  ## The command's arguments.
  args: option.Texts
  ## The entry point, instead of the image's.
  entrypoint: (types.Text | List(types.Text))?
  ## The working folder in the container.
  working_dir: option.Text
  ## Labels for the container.
  labels: option.Pairs
  ## Whether a small init process runs first, to reap orphans.
  init: option.Flag
  ## The path of that process's program on the node.
  init_path: option.Text
  ## Whether the container gets a terminal.
  tty: option.Flag
  ## Where Podman sends the container's output.
  logging: option.block(Logging)
  ## Which of the plugin's Podman sockets to use.
  socket: option.Text

  ## How to log in to the registry.
  auth: option.block(Auth)
  ## Whether to try without logging in when that fails.
  auth_soft_fail: option.Flag
  ## Whether to pull the image even if the node has it.
  force_pull: option.Flag
  ## How long a pull may take.
  image_pull_timeout: option.Time
  ## The architecture to pull the image for, instead of the node's.
  arch: option.Text
  ## The operating system to pull the image for, instead of the node's.
  os: option.Text
  ## The architecture's variant, such as `v7`.
  variant: option.Text

  ## The labels of the group's ports to publish.
  ports: option.Texts & api.names_port
  ## Deprecated: the container's port for each label of a task's own network.
  port_map: option.blocks(Map(option.Amount))
  ## The network to join, such as `host` or `task:NAME`.
  network_mode: option.Text
  ## The container's host name.
  hostname: option.Text
  ## Lines for `/etc/hosts`, each as `name:address`.
  extra_hosts: Hosts
  ## The container's IPv4 address.
  ipv4_address: option.Text
  ## The container's IPv6 address.
  ipv6_address: option.Text
  ## Fixed addresses for the container.
  static_ips: option.Texts
  ## The container's MAC address.
  static_mac: option.Text

  ## Paths to mount, each as `source:target` or `source:target:options`.
  volumes: option.Volumes
  ## Paths in the container that are kept in memory.
  tmpfs: option.Texts
  ## The node's devices that the container may use.
  devices: option.Texts
  ## Whether the container only reads its root file system.
  readonly_rootfs: option.Flag

  ## Whether the container has all the powers of Podman's own user.
  privileged: option.Flag
  ## Linux capabilities to grant.
  cap_add: Capabilities
  ## Linux capabilities to take away.
  cap_drop: option.Texts
  ## Security options, as for `podman run --security-opt`.
  security_opt: option.SecurityOptions
  ## Options for SELinux's labels.
  selinux_opts: option.Texts
  ## The AppArmor profile, or `unconfined`.
  apparmor_profile: option.Text
  ## Kernel settings for the container.
  sysctl: option.Pairs
  ## The IPC namespace, such as `host`.
  ipc_mode: IpcMode?
  ## The user namespace, such as `keep-id`.
  userns: option.Text

  ## Whether the task's `cpu` is a ceiling, instead of a share.
  cpu_hard_limit: option.Flag
  ## The period over which that ceiling is measured, in microseconds.
  cpu_cfs_period: option.Amount
  ## A soft limit on memory, such as `100m`.
  memory_reservation: Size?
  ## The limit on memory and swap together, such as `1g`.
  memory_swap: Size?
  ## How readily memory is swapped out, from 0 to 100.
  memory_swappiness: option.Amount
  ## How much sooner the kernel kills the container when memory runs out.
  oom_score_adj: option.Amount
  ## The most processes that the container may have.
  pids_limit: option.Amount
  ## The size of `/dev/shm`, such as `64m`.
  shm_size: Size?
  ## Resource limits, each as `limit` or `soft:hard`.
  ulimit: option.Limits

  if option.is_on(cpu_hard_limit) {
    let period = option.number(cpu_cfs_period) ?? 0
    assert period >= 0 && period <= 1_000_000
    else rules.invalid_driver_config("must be from 0 to 1000000, but it is \(period)")
    at cpu_cfs_period
  }

  if rules.is_final(option.text(ipc_mode)) && !(ipc_mode in own_ipc_modes) {
    assert !rules.is_set(shm_size) else rules.invalid_driver_config(
      "can be set only where `ipc_mode` is \"private\" or \"shareable\""
    ) at shm_size
  }
}
