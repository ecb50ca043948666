let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"
let option = import "option.jl"
let Capabilities = import "capabilities.jl"

let Command = option.text_that("free of spaces at its ends", fn(text) => text == strings.trim(text))

let Permissions = option.text_that(
  "made of the letters r, w and m",
  fn(text) => lists.all(strings.chars(text), fn(letter) => letter in ["r", "w", "m"])
)

let volume_modes = [
  "ro", "rw", "z", "Z", "nocopy", "private", "rprivate", "shared", "rshared", "slave", "rslave"
  "consistent", "cached", "delegated"
]

# On Windows a colon also follows the letter of a drive, and modes may be in capitals.
let is_volume = fn(parts) =>
  len(parts) < 2
  || lists.any(lists.slice(parts, 0, 2), fn(part) => len(part) == 1 || strings.contains(part, "\\"))
  || strings.starts_with(parts[1], "/") && (
    len(parts) == 2
    || parts[2] == ""
    || lists.all(strings.split(parts[2], ","), fn(mode) => strings.lower(mode) in volume_modes)
  )

let Volumes = option.Volumes & List(option.text_that(
  "a source, an absolute target and perhaps modes such as \"ro\" or \"ro,z\", with colons between",
  fn(text) => is_volume(strings.split(text, ":"))
))?

let Auth = {
  ## The account at the registry.
  username: option.Text
  ## The account's password.
  password: option.Text
  ## The account's email address.
  email: option.Text
  ## The registry's host. Left out, it is the image's.
  server_address: option.Text
}

let Device = {
  ## The device's path on the node.
  host_path: types.Text & != ""
  ## The device's path in the container. Left out, it is `host_path`.
  container_path: option.Text
  ## Any of `r`, `w` and `m`, to read, write and make the device. Left out, all three.
  cgroup_permissions: Permissions?
}

let Healthchecks = {
  ## Whether to turn off the image's own health check.
  disable: option.Flag
}

let Logging = {
  ## Docker's logging driver, such as `journald`.
  type: option.Text
  ## Another name for `type`.
  driver: option.Text
  ## The logging driver's options.
  config: option.Pairs
}

let BindOptions = {
  ## Which side sees what the other mounts later, such as `rshared`.
  propagation: option.choice(["private", "rprivate", "shared", "rshared", "slave", "rslave"])
}

let TmpfsOptions = {
  ## The size in bytes.
  size: option.Amount
  ## The permissions, as a decimal number.
  mode: option.Amount
}

let VolumeDriver = {
  ## The volume driver's name.
  name: option.Text
  ## The volume driver's options.
  options: option.Pairs
}

let VolumeOptions = {
  ## Whether a new volume starts empty, instead of with the image's files.
  no_copy: option.Flag
  ## Labels for a new volume.
  labels: option.Pairs
  ## The driver that makes the volume.
  driver_config: option.block(VolumeDriver)
}

let Mount = {
  ## What to mount. Left out, it is a Docker volume.
  type: option.choice(["volume", "bind", "tmpfs"])
  ## The volume's name, or the path on the node.
  source: option.Text
  ## The path in the container.
  target: types.Text & != ""
  ## Whether the container only reads it.
  readonly: option.Flag
  ## Options for a bind mount.
  bind_options: option.block(BindOptions)
  ## Options for a mount in memory.
  tmpfs_options: option.block(TmpfsOptions)
  ## Options for a volume.
  volume_options: option.block(VolumeOptions)

  assert type != "tmpfs" || !rules.is_set(source)
  else rules.invalid_driver_config("must be left out of a mount in memory") at source
  assert !option.is_relative(option.text(target))
  else rules.invalid_driver_config("must be an absolute path, but it is \"\(target)\"") at target
}

{
  ## The command, instead of the image's.
  command: Command?
  ## The command's arguments.
  args: option.Texts
  ## The entry point, instead of the image's.
  entrypoint: option.Texts
  ## The working folder in the container.
  work_dir: option.AbsolutePath
  ## Labels for the container.
  labels: option.Pairs
  ## Whether a small init process runs first, to reap orphans.
  init: option.Flag
  ## Whether standard input stays open.
  interactive: option.Flag
  ## Whether the container gets a terminal.
  tty: option.Flag
  ## Where Docker sends the container's output.
  logging: option.block(Logging)
  ## What becomes of the image's own health check.
  healthchecks: option.block(Healthchecks)
  ## The OCI runtime, such as `runsc`.
  runtime: option.Text
  ## How many times to try again when a container of the same name is in the way.
  container_exists_attempts: option.Amount & api.since("1.8.1")

  ## How to log in to the registry.
  auth: option.block(Auth)
  ## Whether to try without logging in when that fails.
  auth_soft_fail: option.Flag
  ## Whether to pull the image even if the node has it.
  force_pull: option.Flag
  ## How long a pull may take.
  image_pull_timeout: option.Time
  ## An archive to load the image from, instead of pulling it.
  load: option.Text

  ## The labels of the group's ports to publish.
  ports: option.Texts & api.names_port
  ## Deprecated: the container's port for each label of a task's own network.
  port_map: option.blocks(Map(option.Amount))
  ## The Docker network to join, such as `host`.
  network_mode: option.Text
  ## Further names for the container on that network.
  network_aliases: option.Texts
  ## The container's host name.
  hostname: option.Text
  ## Lines for `/etc/hosts`, each as `name:address`.
  extra_hosts: option.Hosts
  ## The name servers' addresses.
  dns_servers: option.Texts
  ## The domains in which to look for short names.
  dns_search_domains: option.Texts
  ## Options for the resolver.
  dns_options: option.Texts
  ## The container's IPv4 address on a network of your own.
  ipv4_address: option.Text
  ## The container's IPv6 address on a network of your own.
  ipv6_address: option.Text
  ## Whether services advertise the container's IPv6 address.
  advertise_ipv6_address: option.Flag
  ## The container's MAC address.
  mac_address: option.Text

  ## Paths to mount, each as `source:target` or `source:target:options`.
  volumes: Volumes
  ## The driver for the named volumes among them.
  volume_driver: option.Text
  ## Mounts, with more options than `volumes` has.
  mount: option.blocks(Mount)
  ## Deprecated: use `mount`.
  mounts: option.blocks(Mount)
  ## The node's devices that the container may use.
  devices: option.blocks(Device)
  ## Whether the container only reads its root file system.
  readonly_rootfs: option.Flag
  ## Options for Docker's storage driver.
  storage_opt: option.Pairs

  ## Whether the container has all the powers of the node's root.
  privileged: option.Flag
  ## Linux capabilities to grant.
  cap_add: Capabilities
  ## Linux capabilities to take away.
  cap_drop: option.Texts
  ## Options for seccomp, AppArmor and SELinux.
  security_opt: option.SecurityOptions
  ## Further groups for the container's user.
  group_add: option.Texts
  ## Kernel settings for the container.
  sysctl: option.Pairs
  ## The cgroup namespace: `host` or `private`.
  cgroupns: option.choice(["host", "private"]) & api.since("1.10.3")
  ## The IPC namespace, such as `host`.
  ipc_mode: option.Text
  ## The process namespace, such as `host`.
  pid_mode: option.Text
  ## The user namespace, such as `host`.
  userns_mode: option.Text
  ## The host name's namespace, such as `host`.
  uts_mode: option.Text
  ## How Windows isolates the container: `hyperv` or `process`.
  isolation: option.choice(["hyperv", "process"])

  ## Whether the task's `cpu` is a ceiling, instead of a share.
  cpu_hard_limit: option.Flag
  ## The period over which that ceiling is measured, in microseconds.
  cpu_cfs_period: option.Amount
  ## The processors to run on, such as `0-3`.
  cpuset_cpus: option.Text
  ## The ceiling on memory in MB, which makes the task's `memory` a soft limit.
  memory_hard_limit: option.Amount & api.megabytes
  ## How much sooner the kernel kills the container when memory runs out.
  oom_score_adj: option.amount_in(-1000, 1000) & api.since("1.8.1")
  ## The most processes that the container may have.
  pids_limit: option.Amount
  ## The size of `/dev/shm`, in bytes.
  shm_size: option.Amount
  ## Resource limits, each as `limit` or `soft:hard`.
  ulimit: option.Limits

  if option.is_on(cpu_hard_limit) {
    let period = option.number(cpu_cfs_period) ?? 0
    assert period >= 0 && period <= 1_000_000
    else rules.invalid_driver_config("must be from 0 to 1000000, but it is \(period)")
    at cpu_cfs_period
  }
}
