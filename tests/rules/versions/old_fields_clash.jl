# jobc check --error-format short --nomad 1.9.7
let app = { driver = "docker", config.image = "a:1" }

job.shop.group = {
  both = { max_client_disconnect = "1h", stop_after_client_disconnect = "1h", task.t = app }
  mixed = { max_client_disconnect = "1h", disconnect.replace = false, task.t = app }
  negative = { stop_after_client_disconnect = "-1h", task.t = app }
  root.task.t = app & { vault.policies = ["root"] }
  hookless.task = { t = app, u = app & { lifecycle.sidecar = true } }
}
