let raw = "hunter1"
let salt = "hunter0"

var = { user ?= "admin", token: Secret ?= "hunter2" }
var.db.password: Secret ?= if var.user == "admin" then "hunter3" else "hunter4"
var.db.host ?= "db"
var.keys: List(Secret) ?= ["hunter5"]

plain = raw
made: Secret = "\(raw)-\(salt)"
login: { name: String, key: Secret } = { name = "a", key = "hunter6" } with { key = "hunter7" }
connect = fn(key: Secret ?= "hunter8") => key
session ?= connect("hunter16")

job.shop.group.web.task.app = {
  driver = "docker"
  config.image = "shop:1"
  env.URL = "http://\(var.user):\(var.token)@\(var.db.host)"
}
