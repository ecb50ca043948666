# What the node makes of a driver's `config`: its interpolations, and the form of its options.

let running = fn(driver, config) => {
  meta.team = "shop"
  group.main = {
    network.port.admin-ui = {}
    task.app = { driver = driver, config = config, env.MODE = "live" }
  }
}
let docker = fn(options) => running("docker", { image ?= "a" } & options)
let passing = fn(argument) => docker({ args = ["-c", argument] })

job.shell = passing("echo ${PORT:-80} ${#list}")
job.curl = passing("%{http_code}")
job.unclosed = passing("${MODE")
job.unset = passing("${MODE} ${MOED}")
job.meta = passing("${NOMAD_META_taem}")
job.port = passing("${NOMAD_PORT_admin-ui} ${NOMAD_ADDR_db}")
job.node = passing("${node.name}")
job.function = passing("${title(MODE)}")
job.nested = docker({ logging.config.tag = "${upper(tag)}" })
job.likely = running("exec", { command = "${HOME}/${name}" })
job.closed-template = passing("${A} ${B}") & {
  group.main.task.app.template."local/env" = { env = true, data = 'A={{ key "a" }}' }
}
job.open-template = passing("${B}") & {
  group.main.task.app.template."local/env" = { env = true, data = '{{ key "a" }}' }
}
job.fine = passing('''
  $MODE $${X:-y} %%{a} ${NOMAD_META_TEAM} ${NOMAD_PORT_admin_ui} ${attr.kernel.name}
  %{ if MODE == "}" }${env["A"]}%{ endif } ${node.unique.id}
  ''')

job.image = docker({ image = "Team/App:1" })
job.tag = docker({ image = "app:" })
job.fine-image = docker({ image = "https://Registry.example.com:5000/a__b/c-d:V1.2" })
job.command = docker({ command = "run " })
job.volume = docker({ volumes = ["local/data"] })
job.host = docker({ extra_hosts = ["db"] })
job.limit = docker({ ulimit.nofile = "unlimited" })
job.security = docker({ security_opt = ["seccomp"] })
job.device = docker({ devices = [{ host_path = "/dev/a", cgroup_permissions = "rx" }] })
job.tmpfs = docker({ mount = { type = "tmpfs", source = "a", target = "/a" } })
job.two-blocks = docker({ auth = [{ username = "a" }, { username = "b" }] })
job.port-map = docker({ port_map.http = 80 })
job.ignored-port-map = docker({ port_map.http = 80, ports = ["admin-ui"] })
job.ignored-port = docker({ ports = ["web"] }) & { group.main.network.mode = "bridge" }
job.size = running("podman", { image = "docker://a", shm_size = "64MB" })
job.folder = running("exec", { command = "a", work_dir = "local" })
job.score = running("raw_exec", { command = "a", oom_score_adj = -1 })
job.cgroups = running("raw_exec", { command = "a", cgroup_v1_override.cpu = "a", cgroup_v2_override = "a" })
job.capability = docker({ cap_add = ["CAP_NET_RAW", "net_admn"] })
job.port-numbers = docker({ ports = ["8080:80"] }) with { unset group.main.network }
job.port-number = docker({ ports = [80] }) with { unset group.main.network }
job.port-with-dot = docker({ ports = ["a.b"] }) with { unset group.main.network }
