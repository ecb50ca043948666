# Constraints, affinities and spreads. Each element of a list has one mistake, but for those in the
# job `fine`.

let class = "${node.class}"
let on_class = fn(operator, value) => { attribute = class, operator = operator, value = value }

job.*.group.main.task.app.driver = "custom"

job.values.constraints = [
  { value = "big" }
  { attribute = class }
  on_class("is_set", true)
  on_class("distinct_property", 0)
  on_class("regexp", "(a|b")
  on_class("regexp", "^(?!a)")
  on_class("regexp", "a++")
  on_class("regexp", "a{1001}")
  on_class("regexp", '\y')
  on_class("version", ">= 1.x")
  on_class("version", "1,")
  on_class("semver", "~> 1.2")
  on_class("semver", "1.2beta")
  { attribute = "node.class", value = "big" }
  { attribute = "meta.rack", operator = "!=", value = "a" }
]
job.in-task.group.main.task.app.constraints = [{ operator = "distinct_hosts" }]
job.contradiction = {
  constraints = [on_class("=", "big")]
  group.main.constraints =
    [on_class("=", "small"), on_class("!=", "big"), on_class("is_not_set", null)]
}
job.datacenter = {
  datacenters = ["east"]
  constraints = [{ attribute = "${node.datacenter}", value = "west" }]
}
job.affinity.affinities = [
  { attribute = class }
  on_class("regexp", '\y')
  { attribute = "${node.name}", value = "a" }
]
job.spread.spreads = [
  { attribute = "node.datacenter" }
  { attribute = class, target = { a.percent = 60, b.percent = 41 } }
  { attribute = class, target = { a = {}, b.name = "a" } }
]

job.fine.constraints = [
  on_class("=", "big")
  on_class("!=", "small")
  on_class("regexp", '^\Q(\E[[a]{x}\d+?$')
  on_class("version", "~> v1.2beta, != 1.2.3.4+a")
  on_class("semver", ">=1.2.0-rc.1")
  { attribute = "a,b", operator = "set_contains", value = class }
]
