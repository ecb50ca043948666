{
  ## Whether a dispatch brings a payload.
  payload: "optional" | "required" | "forbidden" | "" ?= "optional"
  ## The `meta` keys that each dispatch must set.
  meta_required: List(String)
  ## The `meta` keys that a dispatch may set.
  meta_optional: List(String)
}
