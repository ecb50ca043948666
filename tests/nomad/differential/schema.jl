# Every key of a job's JSON, with what it holds.

let keys_of = fn(schema, shape) => {
  let fields = std.describe(schema)
  all = std.map(std.describe(shape), fn(key) => {
    let field = std.find(fields, fn(field) => key.name in field.keys)
    name = key.name
    holds = if key.form != "attribute" then key.form else field.kind
    is_free_form = field.form == "free_form"
    inner = if key.block == null then [] else keys_of(field.block, key.block)
  })
}.all

keys_of(stanza.job, json.Job)
