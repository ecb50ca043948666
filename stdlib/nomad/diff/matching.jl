# How the parts of two jobs are paired. Blocks and lists go by the name of the field that holds them.

let rules = import "../rules.jl"

## A job's ID, namespace and region, and whether it only launches other jobs.
about = fn(job) => [
  job.id
  if rules.is_set(job.namespace) then job.namespace else "default"
  if rules.is_set(job.region) then job.region else "global"
  job.periodic != null || job.parameterized != null
]

## The first of these fields that is set names a block. By default it is the one that the key fills.
named_by = {
  constraints = ["attribute", "operator"]
  affinities = ["attribute"]
  spreads = ["attribute"]
  listener = ["port"]
  scaling = ["type"]
}

## The blocks whose order Nomad heeds.
ordered = ["template", "artifact", "volume_mount", "secret", "identity", "port", "networks"]

## The lists whose order it does not.
sets = [
  "datacenters", "tags", "canary_tags", "meta_required", "meta_optional", "crons", "hosts"
  "cipher_suites", "exclude_inbound_ports", "exclude_outbound_ports", "exclude_outbound_cidrs"
  "exclude_uids", "mount_flags", "remove"
]
