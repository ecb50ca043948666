# Two services that talk through Consul's mesh, each with a secret from Vault.
#
#     jobc run connect.jl

## A container behind a Connect proxy. Its `variable` holds the `value` of the Vault secret of its name.
let meshed = fn(name: String, port: Nat, variable: String): stanza.group => {
  network.mode = "bridge"
  # The proxy shares the task's network, so this is a port number and not a label.
  service."\(name)" = { port = str(port), connect.sidecar_service = {} }
  task.app = {
    driver = "docker"
    config.image = "example/\(name):1.8.0"
    vault.role = name
    # The task restarts when the secret changes.
    template."secrets/app.env" = {
      env = true
      data = """
        {{ with secret "kv/data/\(name)" }}
        \(variable)={{ .Data.data.value | toJSON }}
        {{ end }}
        """
    }
  }
}

job.orders = {
  group.api = meshed("orders-api", port = 9001, variable = "DB_PASSWORD")

  group.frontend = meshed("orders-frontend", port = 8080, variable = "SESSION_KEY") & {
    network.port.http.to = 8080

    # The proxy listens on this local port, and forwards to any healthy copy of the API.
    let api_port = 5000
    service.orders-frontend.connect.sidecar_service.proxy.upstreams.orders-api.local_bind_port = api_port
    task.app.env.API_URL = "http://127.0.0.1:\(api_port)"
  }
}
