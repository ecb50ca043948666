# A job's rules for the constraints that one node must meet together: the job's, a group's and
# those of the group's tasks.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let comparisons = import "../comparisons.jl"
let rules = import "../rules.jl"

## Two constraints that one node must meet together exclude each other. Nomad's server takes the
## job, and never places the group.
##   both in a job: constraints = [{ attribute = "${node.class}", value = "big" }]
##   wrong: group.web.constraints = [{ attribute = "${node.class}", value = "small" }]
let conflicting_constraints = rule("conflicting-constraints", "late")

## A constraint asks for a datacenter that is not among the job's `datacenters`. Nomad's server
## takes the job, and never places the group.
##   both in a job: constraints = [{ attribute = "${node.datacenter}", value = "west" }]
##   wrong: datacenters = ["east"]
##   right: datacenters = ["east", "west"]
let unlisted_datacenter = rule("unlisted-datacenter", "late")

# Whether the constraint compares a property of the node with a value that is known here.
let compares_with_text = fn(c) =>
  strings.starts_with(c.attribute ?? "", "${")
  && rules.is_final(str(c.value ?? ""))

let pins_value = fn(c) => c.operator in comparisons.equal && compares_with_text(c)

let contradicts = fn(c, pinned) =>
  c.operator == "is_not_set"
  || pins_value(c) && str(c.value) != pinned
  || c.operator in comparisons.unequal && str(c.value ?? "") == pinned

let may_use = fn(job, datacenter) =>
  datacenter in job.datacenters
  || len(job.datacenters) == 0
  || job.multiregion != null
  || lists.any(job.datacenters, fn(pattern) => strings.contains(pattern, "*"))

{
  let job = self

  for g in job.group {
    let of_tasks = [for t in g.task => for c in t.constraints => c]
    let together = job.constraints + g.constraints + of_tasks

    for c in of_tasks {
      assert c.operator != "distinct_hosts" && c.operator != "distinct_property"
      else comparisons.invalid_constraint(
        "cannot be `\(c.operator)` in a task, since a group is placed as a whole",
        help = "move the constraint to the group or the job"
      ) at c
    }

    if len(together) > 1 || len(together) == 1 && together[0].attribute == "${node.datacenter}" {
      for alike in lists.group_by(together, fn(c) => c.attribute ?? "") {
        let pin = lists.find(alike, pins_value)
        if pin != null {
          for c in alike {
            assert !contradicts(c, str(pin.value)) else conflicting_constraints(
              "can never hold, as another constraint needs \(pin.attribute) " +
              "to be \"\(pin.value)\"",
              help = "a node must meet every constraint; `set_contains_any` allows a choice"
            ) at c.value
          }

          assert pin.attribute != "${node.datacenter}" || may_use(job, str(pin.value))
          else unlisted_datacenter(
            rules.unknown("one of the job's `datacenters`", str(pin.value), job.datacenters, null)
          ) at pin.value
        }
      }
    }
  }
}
