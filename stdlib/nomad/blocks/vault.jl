let api = import "../api.jl"
let rules = import "../rules.jl"
let signals = import "../signals.jl"
let versions = import "../versions.jl"

## Nomad no longer reads `vault.policies`, so the task does not get them. A task logs in with its
## workload identity, and gets the policies of its `role`.
##   wrong in a task: vault.policies = ["shop"]
##   right: vault.role = "shop"
let ignored_vault_policies = rule("ignored-vault-policies", "warn")

{
  ## The role to log in with. Left out, the cluster decides.
  role: String?
  ## The Vault namespace. Nomad Enterprise only.
  namespace: String?
  ## The Vault cluster. Any other than `default` needs Nomad Enterprise.
  cluster: String ?= "default"
  ## Whether the task gets the token as `VAULT_TOKEN`.
  env: Bool & api.keeps_zero ?= true
  ## Whether to do without the file `secrets/vault_token`.
  disable_file: Bool ?= false
  ## What happens to the task when it gets a new token.
  change_mode: ("restart" | "signal" | "noop" | "") & api.keeps_zero ?= "restart"
  ## The signal to send in `signal` mode.
  change_signal: String & api.keeps_zero ?= "SIGHUP"
  ## Whether to let the token expire instead of renewing it.
  allow_token_expiration: Bool & api.since("1.7.3") ?= false
  ## The policies of the task's token.
  policies: List(String) & api.until("1.10.0", "role")

  if change_mode == "signal" {
    assert change_signal != "" else signals.required at change_signal
    assert signals.can_notify(change_signal) else signals.unknown(change_signal) at change_signal
  }

  if len(policies) > 0 {
    if versions.ignores(stanza.vault, "policies") {
      warn ignored_vault_policies(
        "is ignored, so the task does not get these policies",
        help = "attach them to a role in Vault, and name that in " +
          "`\(versions.replacement(stanza.vault, "policies"))`"
      ) at policies
    } else {
      assert !("root" in policies)
      else rules.invalid_task("must not have \"root\", which Nomad gives to no task") at policies
    }
  }
}
