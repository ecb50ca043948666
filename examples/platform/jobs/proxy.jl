# Traefik, which routes to the services of its own namespace that have `traefik.enable=true`.

job.proxy.group.proxy = {
  network.port.http.static = 80
  task.traefik = {
    driver = "docker"
    identity.default.env = true
    config = {
      image = "traefik:v3.3.2"
      ports = ["http"]
      args = [
        "--entrypoints.web.address=:80"
        "--providers.nomad.endpoint.address=http://${attr.unique.network.ip-address}:4646"
        "--providers.nomad.exposedByDefault=false"
        "--providers.nomad.namespaces=${NOMAD_NAMESPACE}"
      ]
    }
  }
}
