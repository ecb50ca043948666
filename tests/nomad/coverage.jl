# The fields of the standard library that none of these files sets.

let files = [
  import "jobs/connect.jl"
  import "jobs/group.jl"
  import "jobs/inherited.jl"
  import "jobs/job.jl"
  import "jobs/service.jl"
  import "jobs/task.jl"
  import "jobs/unregistered/enterprise.jl"
  import "jobs/unregistered/gateways.jl"
  import "jobs/v2/fields.jl"
]

# A block may stand in several places. Its doc tells a field from others of the same name.
let identity = fn(field) => "\(field.name): \(field.doc)"

let declared = fn(schema) => std.flat_map(std.describe(schema), fn(field) =>
  [identity(field)] + (if field.block == null then [] else declared(field.block))
)

let blocks_in = fn(field, value) =>
  if field.form == "block" then [value]
  else if field.form == "blocks" then value
  else if field.form == "keyed" then values(value)
  else []

# No schema has been applied to these jobs, so they hold only what was written.
let written = fn(schema, block) => std.flat_map(std.describe(schema), fn(field) =>
  if !(field.name in block) || block[field.name] == null then []
  else [identity(field)] + std.flat_map(
    blocks_in(field, block[field.name]),
    fn(inner) => written(field.block, inner)
  )
)

let covered = std.flatten([for file in files => for job in file.job => written(stanza.job, job)])

[for field in std.unique(declared(stanza.job)) => if !(field in covered) => field]
