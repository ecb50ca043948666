# A task's rules for its services, and for being a Connect proxy. The services' ports are checked in
# group_services.jl.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"

## A check in a task's service names another task. Nomad ignores that, since such a check always
## belongs to the service's own task.
##   both in a task: service.shop.check.up = { type = "script", command = "/bin/true" }
##   both: service.shop.check.up = { interval = "10s", timeout = "2s" }
##   wrong: service.shop.check.up.task = "log"
let ignored_check_task = rule("ignored-check-task", "warn")

let group_modes = ["alloc", "alloc_ipv6"]

let for_groups = fn(what) => services.invalid_service(
  "\(what) only for a group's services",
  help = "move the service to the group"
)

{
  if self.kind != null && strings.starts_with(self.kind, "connect-proxy:") {
    assert len(self.service) == 0
    else services.invalid_connect("must be empty in a Connect proxy's task") at self.service
    assert !self.leader
    else services.invalid_connect("must be false in a Connect proxy's task", fix = false)
    at self.leader
  }

  if len(self.service) > 0 {
    for s in services.repeated(self.service) {
      fail services.repeated_message at s
    }

    for s in self.service {
      assert s.connect == null else for_groups("is") at s.connect
      assert !(s.address_mode in group_modes)
      else for_groups("can be \"\(s.address_mode)\"") at s.address_mode
      assert !rules.is_set(s.task) || s.task == (self.name ?? s.task) else services.invalid_service(
        "must be the service's own task, \"\(self.name)\", but it is \"\(s.task)\"",
        fix = self.name
      ) at s.task

      for c in lists.duplicates(values(s.check), fn(c) => c.name ?? "") {
        fail rules.duplicate_block_name("must differ from the names of the service's other checks")
        at c.name
      }

      for c in s.check {
        assert !(c.address_mode in group_modes)
        else for_groups("can be \"\(c.address_mode)\"") at c.address_mode

        if rules.is_set(c.task) && c.task != (self.name ?? c.task) {
          warn ignored_check_task(
            "is ignored in a task's service, whose checks belong to that task",
            help = "move the service to the group, or to the task \"\(c.task)\""
          ) at c.task
        }

        if services.needs_port(c) && c.address_mode == "driver" {
          assert !(ports.label_of(c) =~ '^(0+|-[0-9]+)$')
          else services.invalid_service_port("must be at least 1, but it is \(c.port)") at c.port
        } else if services.needs_port(c) && ports.label_of(c) == "" && s.address_mode == "driver" {
          assert !ports.is_number(ports.label_of(s)) else services.invalid_service_port(
            "must be \"driver\" too, to use the service's port number"
          ) at c.address_mode
        }
      }
    }
  }
}
