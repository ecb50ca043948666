let api = import "../api.jl"
let rules = import "../rules.jl"

let Name =
  rules.matching("up to 128 letters, digits, dashes and underscores", '^[a-zA-Z0-9_-]{0,128}$')

{
  ## The identity's name. In a task, its key by default.
  name: Name?
  ## Who the token is meant for.
  aud: List(String) & api.key("Audience")
  ## How long a token lasts before Nomad renews it. Left out, it never expires.
  ttl: Duration? & api.key("TTL")
  ## Whether the task gets the token in an environment variable.
  env: Bool ?= false
  ## Whether the task gets the token in a file under `secrets/`.
  file: Bool ?= false
  ## Another path for that file, within the task's folder.
  filepath: String? & api.since("1.9.0")
  ## What happens to the task when the token is renewed. Left out, nothing does.
  change_mode: ("noop" | "restart" | "signal" | "")?
  ## The signal to send in `signal` mode.
  change_signal: String?
  ## The service that the token stands for. Nomad sets this in a service's identity.
  service_name: String?
  ## Optional claims to add to the token.
  extra_claims: List(String) & api.since("2.0.3")
}
