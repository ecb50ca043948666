job.proxy.group.main.task.proxy = {
  driver = "docker"
  config.image = "traefik:v3.7"
  config.args = ["--providers.nomad=true", "--certificatesresolvers.acme.acme.tlschallenge=true"]
}
