# jobc NOMAD_VAR_on=yes eval --error-format short --var count=many --var env=prod --var tga=1 --var db.prot=1
var.count: Nat
var.env: "staging" | "production"
var.tag: String ?= "1"
var.on: Bool ?= false
var.db: { port: Nat ?= 1 }
var.missing: String
derived = "\(var.missing) \(var.count)"
