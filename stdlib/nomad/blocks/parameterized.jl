let api = import "../api.jl"

## A key is in both `meta_required` and `meta_optional`. Nomad refuses the job.
##   both in a job: type = "batch"
##   wrong: parameterized = { meta_required = ["day"], meta_optional = ["day"] }
##   right: parameterized = { meta_required = ["day"], meta_optional = ["hour"] }
let invalid_parameterized = rule("invalid-parameterized", "error")

{
  ## Whether a dispatch brings a payload.
  payload: "optional" | "required" | "forbidden" | "" ?= "optional"
  ## The `meta` keys that each dispatch must set.
  meta_required: List(String) & api.unordered
  ## The `meta` keys that a dispatch may set.
  meta_optional: List(String) & api.unordered

  for i, key in meta_optional {
    assert !(key in meta_required) else invalid_parameterized(
      "cannot be optional, since \"\(key)\" is in `meta_required` too",
      help = "remove it from one of the lists"
    ) at meta_optional[i]
  }
}
