# A group's rules for its own services and its tasks': the ports and tasks that they name, and their
# provider.

let lists = import "../../std/lists.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"

## A service or a check names a task that its group does not have. Nomad refuses the job.
##   wrong in a group: service.shop = { port = 8080, task = "ap", connect.native = true }
##   right: service.shop = { port = 8080, task = "app", connect.native = true }
let unknown_task = rule("unknown-task", "error")

## The services of one group use both Consul and Nomad as their provider. Nomad allows one provider
## in a group.
##   both in a group: service.shop.provider = "nomad"
##   wrong: service.cart.provider = "consul"
##   right: service.cart.provider = "nomad"
let mixed_service_providers = rule("mixed-service-providers", "error")

## A check of a group's service has `address_mode = "driver"`, but belongs to no task whose driver
## could give an address. Nomad's server takes the job, and the node cannot register the check.
##   both in a group: network.port.http = {}
##   both: service.shop.port = "http"
##   both: service.shop.check.up = { type = "tcp", interval = "10s", timeout = "2s" }
##   wrong: service.shop.check.up.address_mode = "driver"
##   right: service.shop.check.up.address_mode = "host"
let driver_address_in_group = rule("driver-address-in-group", "late")

let driver_mode = "must not be \"driver\" in a group, which has no driver to ask"

let no_such_task = fn(name, known) =>
  unknown_task(rules.unknown("the name of a task in the group", name, known, null))

let numeric_port = fn(label) => services.invalid_service_port(
  "must be a port's label in a task, but it is the number \(label)",
  help = "declare a port with `to = \(label)` in the group, or set `address_mode = \"driver\"`"
)

{
  let all_networks = ports.networks_of(self)
  let labels = ports.labels(all_networks)
  let task_names = rules.names(self.task)
  let has_task = fn(wanted) => wanted in task_names || services.is_proxy_task(wanted, self.service)

  for s in services.repeated(self.service) {
    fail services.repeated_message at s
  }

  # The server does not look at these services' ports, but the node does.
  for s in self.service {
    assert s.address_mode != "driver" else services.invalid_service(driver_mode) at s.address_mode
    assert ports.resolves(ports.label_of(s), labels, self.service)
    else ports.unknown_port_label(ports.undeclared(ports.label_of(s), labels)) at s.port

    if rules.is_set(s.task) {
      let is_used =
        s.connect?.native == true || lists.any(values(s.check), fn(c) => !rules.is_set(c.task))
      assert !is_used || has_task(s.task) else no_such_task(s.task, task_names) at s.task
    }

    for c in s.check {
      if c.port != null && services.needs_port(c) {
        assert ports.resolves(str(c.port), labels, self.service)
        else ports.unknown_port_label(ports.undeclared(str(c.port), labels)) at c.port
      }

      if rules.is_set(c.task) || rules.is_set(s.task) {
        assert !rules.is_set(c.task) || has_task(c.task)
        else no_such_task(c.task, task_names) at c.task
        assert c.address_mode != "driver" else services.invalid_check(driver_mode) at c.address_mode
      } else {
        assert c.type != "script" || s.provider == "nomad" || s.connect?.native == true
        else services.invalid_check(
          "is required for a script check in a group, to say where the script runs",
          help = "set `task` on the check or on its service"
        ) at c.task
        assert c.address_mode != "driver"
        else driver_address_in_group(driver_mode) at c.address_mode
      }
    }
  }

  let all_services = values(self.service) + [for t in self.task => for s in t.service => s]
  if len(all_services) > 1 {
    let provider = services.provider_of(all_services[0])
    for s in all_services {
      assert services.provider_of(s) == provider
      else mixed_service_providers("must be \"\(provider)\", as for the group's first service")
      at s.provider
    }
  }

  for t in self.task {
    if len(t.service) > 0 {
      # A task's services see the first of the group's networks only.
      let first = [if len(all_networks) > 0 => all_networks[0]]
      let visible = ports.labels(first + ports.networks_of(t.resources))
      for s in t.service {
        for user in [s, for c in s.check => if services.needs_port(c) => c] {
          let label = ports.label_of(user)
          if ports.is_number(label) {
            assert user.address_mode == "driver" || label in visible
            else numeric_port(label) at user.port
          } else if label != "" {
            assert ports.exists(label, visible, self.service)
            else services.invalid_service_port(ports.undeclared(label, visible)) at user.port
          }
        }
      }
    }
  }
}
