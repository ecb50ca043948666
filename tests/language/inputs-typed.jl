# jobc eval --var tag=1.10 --var count=3 --var on=true --var zones=["a","b"] --var db.port=5432 --var limit=null --var either=7 --var level=2 --var empty= --var pair=a=b --var untyped=5 --var untyped_text=1.10
var.tag: String
var.count: Nat
var.on: Bool
var.zones: List(String)
var.db: { host: String ?= "localhost", port: Nat }
var.limit: Nat? ?= 1
var.either: Int | String
var.level: 1 | 2
var.empty: String
var.pair: String
var.untyped ?= 1
var.untyped_text ?= "1"
var.derived ?= var.count * 2
