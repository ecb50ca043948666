{
  ## The role to log in with. Left out, the cluster decides.
  role: String?
  ## The Vault namespace. Nomad Enterprise only.
  namespace: String?
  ## The Vault cluster. Any other than `default` needs Nomad Enterprise.
  cluster: String ?= "default"
  ## Whether the task gets the token as `VAULT_TOKEN`.
  env: Bool ?= true
  ## Whether to do without the file `secrets/vault_token`.
  disable_file: Bool ?= false
  ## What happens to the task when it gets a new token.
  change_mode: "restart" | "signal" | "noop" | "" ?= "restart"
  ## The signal to send in `signal` mode.
  change_signal: String ?= "SIGHUP"
  ## Whether to let the token expire instead of renewing it.
  allow_token_expiration: Bool ?= false
  ## Nomad now ignores this: use `role`.
  policies: List(String)
}
