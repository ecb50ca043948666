# Fields that disagree, which only the node would find. Each job has one mistake.

let docker = fn(options) => { driver = "docker", config = { image ?= "shop:1" } & options }
let raw = fn(options) => { driver = "raw_exec", config = { command ?= "/bin/shop" } & options }
let podman = fn(options) => docker(options) with { driver = "podman" }
let bridge = { mode = "bridge", port.http.to = 80 }

job.hostname.group.main = { network = bridge, task.app = docker({ hostname = "shop" }) }
job.dns.group.main = { network = bridge, task.app = docker({ dns_servers = ["10.0.0.2"] }) }
job.hosts.group.main = { network = bridge, task.app = docker({ extra_hosts = ["a:host-gateway"] }) }
job.joined.group.main.task.app = docker({ network_mode = "container:vpn", extra_hosts = ["a:::1"] })
job.named.group.main = { network = bridge & { hostname = "shop" }, task.app = raw({}) }
job.own-address.group.main = { service.shop.address_mode = "alloc", task.app = raw({}) }
job.two-dns.group.main = { network.dns = {}, task.app = docker({ dns_options = ["ndots:1"] }) }
job.podman-mode.group.main = { network = bridge, task.app = podman({ network_mode = "host" }) }
job.left.group.main = { network = bridge, task.app = docker({ network_mode = "bridge" }) }
job.unmapped.group.main = {
  network.port.http.to = 80
  task.app = docker({ network_mode = "host", ports = ["http"] })
}
job.unpublished.group.main = {
  network.port.http.to = 80
  task.app = docker({}) & { service.shop.port = "http" }
}

job.raw-mount.group.main = {
  volume.data = { type = "host", source = "data" }
  task.app = raw({}) & { volume_mount.data.destination = "/data" }
}
job.read-only.group.main = {
  volume.data = { type = "host", source = "data", read_only = true }
  task.app = docker({}) & { volume_mount.data = { destination = "/data", read_only = false } }
}

job.unwritten.group.main.task.app = docker({ volumes = ["local/app.yml:/etc/app.yml"] })
  & { template."local/app.yaml".data = "a: 1" }
job.unwritten-bind.group.main.task.app =
  docker({ mount = { type = "bind", source = "local/conf", target = "/etc/shop" } })
job.inner-path.group.main.task.app = docker({ volumes = ["${NOMAD_TASK_DIR}/a:/etc/a"] })
job.unseen.group.main.task.app = docker({}) & { template."/etc/motd".data = "Hello" }
job.unloaded.group.main.task.app = docker({}) & { template."secrets/app.env".data = "A=1" }
job.folder.group.main.task.app = raw({}) & { template."${NOMAD_TASK_DIR}".data = "a" }
job.parent.group.main.task.app = raw({})
  & { template = { "local/a".data = "a", "local/a/b".data = "b" } }
job.far-source.group.main.task.app = raw({}) & { template."local/a".source = "../../../a" }

job.unsplit.group.main.task.app = raw({ command = "/bin/echo hello" })
job.entrypoint.group.main.task.app = docker({ entrypoint = ["/bin/sh -c"] })
job.no-shell.group.main.task.app = raw({ args = ["--mode=$MODE"] }) & { env.MODE = "live" }
job.bare-env.group.main.task.app = docker({}) & { env.DIR = "$NOMAD_TASK_DIR/a" }
job.action.group.main.task.app = raw({}) & { env.PASSWORD = '{{ key "shop/password" }}' }
job.quoted.group.main.task.app = docker({ image = "var.image" })

job.fraction.group.main.task.app = raw({ oom_score_adj = 1.5 })
job.signal.group.main.task.app = raw({}) & { kill_signal = "SIGCHLD" }
job.ulimit.group.main.task.app = docker({ ulimit.nofile = "1:2:3" })
job.period.group.main.task.app = docker({ cpu_hard_limit = true, cpu_cfs_period = 2_000_000 })
job.target.group.main.task.app = docker({ volumes = ["/srv/data:data"] })
job.volume-mode.group.main.task.app = docker({ volumes = ["/srv/data:/data:readonly"] })
job.short-digest.group.main.task.app = docker({ image = "shop@sha256:\(std.md5(""))" })
job.registry.group.main.task.app = docker({ image = "-hub.example.com/shop" })
job.podman-hosts.group.main.task.app = podman({ extra_hosts = ["db=10.0.0.1"] })
job.podman-logs.group.main.task.app = podman({ logging.driver = "syslog" })
job.podman-ipc.group.main.task.app = podman({ ipc_mode = "host", shm_size = "64m" })
job.small.group.main.task.app = {
  driver = "qemu"
  config.image_path = "local/a.img"
  resources.memory = 64
}

let proxied = fn(options) => {
  network = bridge
  service.shop = { port = 80, connect = { sidecar_service = {}, sidecar_task.config = options } }
}
job.proxy.group.main = proxied({ force_pul = true }) & { task.app = docker({}) }
job.proxy-syntax.group.main = proxied({ args = ["${LEVEL:-info}"] }) & { task.app = docker({}) }
job.podman-proxy.group.main = proxied({ work_dir = "/" }) & { task.app = podman({}) }

# These are like the above, and have no mistake.
job.fine.group = {
  proxy = proxied({ working_dir = "/" }) & { task.app = podman({}) }
  hosts = { network = bridge, task.app = docker({ extra_hosts = ["a:10.0.0.1", "b:::1"] }) }
  same-port = {
    network.port.http = { static = 80, to = 80 }
    service.shop.port = "http"
    task.app = docker({ network_mode = "host", ports = ["http"] })
  }
  tags-only = { network.port.http = {}, service.shop.port = "http", task.app = docker({}) }
  reader = {
    volume.data = { type = "host", source = "data", read_only = true }
    task.app = docker({}) & { volume_mount.data.destination = "/data" }
  }
  files.task.app = docker({
    volumes = ["./etc:/etc/shop:ro,Z", "local/a.yml:/a.yml", "local/cache:/cache", 'c:\a:c:\b']
    args = ["--env-file", "/secrets/app.env"]
    logging.config.tag = "{{.Name}}"
  }) & {
    template."etc/motd".data = "Hello"
    template."${NOMAD_TASK_DIR}/a.yml".data = "a: 1"
    template."secrets/app.env".data = "A=1"
  }
  shell.task.app = raw({ command = "bash", args = ["-c", "echo $NOMAD_DC"] })
  windows.task.app = raw({ command = 'C:\Program Files\shop\run.bat' })
}
