let records = import "../../std/records.jl"
let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"

{
  ## The name under which the task reads it, as `${secret.NAME.KEY}`. Its key by default.
  name: rules.matching("up to 128 letters, digits and underscores", '^[a-zA-Z0-9_]{1,128}$')?
    & api.required_in_json
  ## Who keeps the secret: `nomad`, `vault` or a plugin.
  provider: types.NonEmpty
  ## Where the provider keeps it.
  path: types.NonEmpty
  ## Options for `nomad` and `vault`.
  config: { .. } & api.free_form
  ## Environment variables for a plugin.
  env: types.Pairs

  if provider == "nomad" || provider == "vault" {
    assert len(records.compact(env)) == 0 else rules.invalid_secret(
      "is only for plugins",
      help = "\"\(provider)\" takes its options in `config`"
    ) at env
  } else {
    assert len(config) == 0 else rules.invalid_secret(
      "is only for \"nomad\" and \"vault\"",
      help = "a plugin takes its options in `env`"
    ) at config
  }
}
