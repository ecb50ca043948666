# A job's rules for the fields that decide where it goes. The server reads them as they are written.

let lists = import "../../std/lists.jl"
let rules = import "../rules.jl"

## A job's `namespace`, `node_pool` or `region` is not a name that one can have. Most often it holds
## a `${…}`, which nothing fills in there. Nomad refuses the job.
##   wrong in a job: node_pool = "${pool}"
##   right: node_pool = "large"
let invalid_destination = rule("invalid-destination", "error")

let has_placeholder = fn(text) =>
  text != null
  && (builtin.contains(text, "${") || builtin.contains(text, "{{") || builtin.contains(text, "[["))

let unfilled = fn(text) => {
  message = "is \"\(text)\", and Nomad fills in no placeholder there"
  help = "read a declared variable, or if the file is a template for another tool, " +
    "check the rendered text"
}

let is_name = fn(text, others) => !rules.is_set(text) || rules.is_plain(text, others) && len(text) <= 128

let misnamed = fn(text, allowed) =>
  if has_placeholder(text) then unfilled(text)
  else "must be at most 128 \(allowed), but it is \"\(text)\""

{
  let job = self

  assert is_name(job.namespace, "")
  else invalid_destination(misnamed(job.namespace, "letters, digits and dashes")) at job.namespace

  assert is_name(job.node_pool, "_")
  else invalid_destination(misnamed(job.node_pool, "letters, digits, dashes and underscores"))
  at job.node_pool

  assert !has_placeholder(job.region) else invalid_destination(unfilled(job.region)) at job.region

  for i, datacenter in job.datacenters {
    if has_placeholder(datacenter) {
      if lists.all(job.datacenters, has_placeholder) {
        fail rules.unfilled_placeholder(unfilled(datacenter)) at job.datacenters[i]
      } else {
        warn rules.unfilled_placeholder(unfilled(datacenter)) at job.datacenters[i]
      }
    }
  }

  for g in job.group {
    for v in g.volume {
      assert !has_placeholder(v.source) else rules.unfilled_placeholder(unfilled(v.source)) at v.source
    }
    for t in g.task {
      assert !has_placeholder(t.driver) else rules.unfilled_placeholder(unfilled(t.driver)) at t.driver
    }
  }
}
