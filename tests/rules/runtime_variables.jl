# What a task is given, and where the node fills it in.

let shop = fn(app) => {
  meta.team = "shop"
  group.main = {
    network.port = { http = {}, admin-ui.to = 81 }
    task.app = { driver ?= "docker", config.image ?= "a", env.MODE = "live" } & app
  }
}
let passing = fn(argument) => shop({ config.args = [argument] })
let role_file = { template."local/env" = { env = true, data = "ROLE=primary" } }

# Names that need a block.
job.token = passing("${VAULT_TOKEN} ${NOMAD_TOKEN} ${NOMAD_UNIX_ADDR} ${NOMAD_TOKEN_api}")
job.secret = passing("${secret.db.password} ${env.MOED}")
job.limit = passing("${NOMAD_MEMORY_MAX_LIMIT} ${NOMAD_JOB_PARENT_ID}")
job.address = passing("${NOMAD_ALLOC_IP_http} ${NOMAD_IPv4_http} ${NOMAD_UPSTREAM_ADDR_db}")
job.given = passing('''
  ${VAULT_TOKEN} ${NOMAD_TOKEN} ${NOMAD_UNIX_ADDR} ${secret.db.password} ${NOMAD_MEMORY_MAX_LIMIT}
  ${NOMAD_ALLOC_IP_http} ${NOMAD_UPSTREAM_ADDR_my_db} ${NOMAD_CPU_CORES} ${node.meta.rack}
  ''') & {
  vault = {}
  secret.db = { provider = "nomad", path = "shop/db" }
  group.main.network.mode = "bridge"
  group.main.service.shop.connect.sidecar_service.proxy.upstreams.my-db.local_bind_port = 5432
  group.main.task.app = { identity.default.env = true, resources.memory_max = 600 }
}

# `config` is an HCL template.
job.comment = passing("${MODE##*/}")
job.key = shop({ config.labels."${NOMAD_PORT_db}" = "a" })
job.list = shop({ config.args = "${jsondecode(MODE)}" })
job.no-list = shop({ config.args = "${MODE}" })

# Each stage sees only the ones before it.
job.order = shop({
  env.URL = "http://${MODE}"
  env.PATH = "/opt/bin:${PATH}"
  env.LATE = "${ROLE}"
  meta.home = "/opt/${NOMAD_META_team}/${MODE}"
  artifact."local/a".source = "https://example.com/${ROLE}/${MODE}"
  service.shop.tags = ["${ROLE}", "${MODE}"]
} & role_file)
job.spelling = shop({
  env.GOOD = "${NOMAD_PORT_admin-ui}"
  env.BAD = "${NOMAD_PORT_admin_ui} ${node.id} ${team}"
  service.shop.tags = ["${NOMAD_PORT_admin_ui}", "${NOMAD_PORT_admin-ui}"]
})
job.of-the-group = shop({ meta.tier = "web" }) & {
  group.main.service."${JOB}".tags = ["${NOMAD_META_team} ${NOMAD_META_tier} ${NOMAD_TASK_NAME}"]
}
job.for-the-program = shop({ env.FORMAT = "${level} ${1}", service.shop.tags = ["to=${host}"] })
job.inherited = shop({ driver = "exec", config.command = "a", env.PATH = "/opt:${PATH}" }) with {
  unset group.main.task.app.config.image
}

# Fields where nothing is filled in.
job.never = shop({
  kill_signal = "${NOMAD_META_team}"
  vault.role = "${NOMAD_JOB_NAME}"
  user = "${NOMAD_META_team}"
  constraints = [
    { attribute = "${node.class}", value = "${NOMAD_META_team}" }
    { attribute = "${node.class}", operator = "!=", value = "${NOMAD_META_team}" }
    { attribute = "${node.class}", value = "${meta.class}" }
  ]
})
job.text = shop({
  template."local/a.yaml".data = "key: ${NOMAD_SECRETS_DIR}/key.pem\nlevel: ${LEVEL}"
  template."local/run".data = "#!/bin/sh\nls ${NOMAD_TASK_DIR}"
})
job.expanding = shop({
  config.args = ["-config.expand-env"]
  template."local/a.yaml".data = "port: ${NOMAD_PORT_http}"
})
job.path = shop({ template."${NOMAD_SECRET_DIR}/a".data = "a" })
job.hidden = shop({ env.KEY: Secret = "${NOMAD_PORT_hunter2}" })

# `env` in a template.
job.lookups = shop({
  template."local/a".data = '''
    {{ env "NOMAD_PORT_htpp" }} {{ env "ROLE" }} {{ env "${MODE}" }} {{ env "MODE" }}
    {{ mustEnv "NOMAD_PORT_db" }} {{ mustEnv "LEVEL" }} {{ envOrDefault "LEVEL" "info" }}
    '''
} & role_file)
