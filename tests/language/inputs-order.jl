# jobc NOMAD_VAR_default=env NOMAD_VAR_defined=env NOMAD_VAR_file=env NOMAD_VAR_other=env eval --var flag=flag --var-file support/first.yaml --var-file support/second.toml
var.default ?= "own"
var.defined = "own"
var.file ?= "own"
var.later_file = "own"
var.flag = "own"
var.db: { host: String ?= "schema", port: Nat } = { host = "own", port = 0 }
