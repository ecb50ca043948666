# A group's rules on how its tasks and services fit its network.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let kinds = import "../../std/values.jl"
let option = import "../drivers/option.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"

## A setting does not work in the group's kind of network, such as Docker's `hostname` in a bridge
## network, or `address_mode = "alloc"` in the node's. Nomad's server takes the job, and the
## allocation fails on the node.
##   both in a group: network.mode = "bridge"
##   wrong: task.app.config.hostname = "shop"
##   right: network.hostname = "shop"
let conflicting_network_option = rule("conflicting-network-option", "late")

## One network setting makes another have no effect. A group's `dns` replaces Docker's, Podman
## always joins the group's network, and a container in the node's network has no ports to map.
##   both in a group: network.dns.servers = ["10.0.0.2"]
##   wrong: task.app.config.dns_search_domains = ["example.com"]
##   right: network.dns.searches = ["example.com"]
let ignored_network_option = rule("ignored-network-option", "warn")

## Docker's `network_mode` takes a container out of its group's network. The group's ports and
## Connect proxies stay there, and no longer reach it.
##   both in a group: network = { mode = "bridge", port.http.to = 80 }
##   wrong: task.app.config.network_mode = "bridge"
let outside_group_network = rule("outside-group-network", "warn")

## A service advertises a port of the node that no container publishes, so nothing answers there.
## Unless the group has a network of its own, a container has only the ports in its `ports`.
##   both in a group: network.port.http.to = 80
##   both: service.shop.port = "http"
##   right: task.app.config.ports = ["http"]
let unpublished_port = rule("unpublished-port", "warn")

let is_container = fn(task) => task.driver == "docker" || task.driver == "podman"
let mode_of = fn(task) => option.text(task.config.network_mode)
let has = fn(task, name) => len(option.list(task.config[name])) > 0

let publishes = fn(task) => has(task, "ports") && mode_of(task) != "host"

let dns_fields = { dns_servers = "servers", dns_search_domains = "searches", dns_options = "options" }

# These drivers leave it to Nomad to make the group's network, and Nomad cannot name it.
let cannot_name_network = ["podman", "exec", "raw_exec", "java", "qemu"]

let is_address = fn(text) =>
  builtin.has_only(text, "0123456789.") && len(strings.split(text, ".")) == 4
  || builtin.has_only(text, "0123456789abcdefABCDEF:.") && strings.contains(text, ":")

let is_hosts_line = fn(text) =>
  rules.is_interpolated(text)
  || !strings.contains(text, ":") && !strings.contains(text, "=") # It has an error already.
  || strings.contains(text, ":")
    && is_address(strings.substring(text, strings.position(text, ":") + 1))

let has_connect = fn(group) => lists.any(values(group.service), fn(s) => s.connect != null)

# A transparent proxy and a CNI plugin can bring name servers, which then replace Docker's.
let may_get_dns = fn(group, mode) => mode != "bridge" || lists.any(
  values(group.service),
  fn(s) => s.connect?.sidecar_service?.proxy?.transparent_proxy != null
)

let listed_ports = fn(task) => [for p in option.list(task.config.ports) => str(p)]

let may_listen_anywhere = fn(task) =>
  !is_container(task)
  || !(mode_of(task) in ["", "bridge", "default"])
  || ports.has_networks(task.resources)
  || task.config.ports != null && task.config.ports != option.list(task.config.ports)
  || lists.any(listed_ports(task), rules.is_interpolated)

# Null if any port may be published.
let published_in = fn(group) =>
  if lists.any(values(group.task), may_listen_anywhere) then null
  else lists.flat_map(values(group.task), listed_ports)

# In a task's service, Podman offers the container's own address instead.
let advertises_node = fn(service, task) =>
  service.address_mode == "host"
  || service.address_mode in ["auto", ""]
    && !rules.is_set(service.address)
    && service.connect == null
    && task?.driver != "podman"

# A service that only carries tags may have a port that nothing is meant to listen on.
let is_meant = fn(port, service, group) =>
  (port.to ?? 0) > 0
  || ports.is_static(port)
  || len(service.check) > 0
  || len(builtin.strings_with(group.task, ["PORT_\(port.name)", "ADDR_\(port.name)"])) > 0

let is_unpublished = fn(service, task, group, all, published) => (
  let label = ports.label_of(service),
  published != null
  && !(label in published)
  && len(group.task) > 0
  && advertises_node(service, task)
  && lists.any(all, fn(port) => port.name == label && is_meant(port, service, group))
)

let unpublished = fn(service) => unpublished_port(
  "is \"\(service.port)\", which no container of the group publishes",
  help = "add \"\(service.port)\" to `ports` in the `config` of the task that listens there"
)

let mapped_labels = fn(value) =>
  [for map in option.list(value) + [value] => if kinds.is_record(map) => for key in keys(map) => key]

let is_alloc_mode = fn(block) => block.address_mode == "alloc" || block.address_mode == "alloc_ipv6"

let no_own_address = conflicting_network_option(
  "asks for the group's own address, but the group shares the node's network",
  help = "remove it, or give the group's network `mode = \"bridge\"`"
)

let shared = fn(field) => conflicting_network_option(
  "cannot be set for a container that joins a network that it does not own",
  help = "set `\(field)` on the group, or on the container that owns the network"
)

{
  let group = self
  let networks = ports.networks_of(group)
  let network = if len(networks) > 0 then networks[0] else null
  let mode = network?.mode ?? ""
  let is_isolated = services.is_isolated(mode)
  let is_host = mode == "" || mode == "host"
  let all = ports.of(networks)
  let published = published_in(group)

  if is_host {
    for s in group.service {
      assert !is_alloc_mode(s) else no_own_address at s.address_mode
      for c in s.check {
        assert !is_alloc_mode(c) || !services.needs_port(c) else no_own_address at c.address_mode
      }
      if is_unpublished(s, null, group, all, published) { warn unpublished(s) at s.port }
    }
  }

  if is_isolated && rules.is_set(network.hostname) {
    let task = lists.find(values(group.task), fn(t) => t.driver in cannot_name_network)
    assert task == null else conflicting_network_option(
      "cannot be set in a group with a task of the \(task.driver) driver",
      help = "remove it: of Nomad's drivers, only docker can name a network"
    ) at network.hostname
  }

  for t in group.task {
    if t.driver == "qemu" && ports.has_networks(t.resources) {
      for label in mapped_labels(t.config.port_map) {
        assert label in ports.task_labels(t)
        else ports.unknown_port_label("maps \"\(label)\", which is no port of the task's own network")
        at t.config.port_map
      }
    } else if is_container(t) {
      let own = mode_of(t)

      if is_host {
        for s in t.service {
          if is_unpublished(s, t, group, all, published) { warn unpublished(s) at s.port }
        }
        if own == "host" {
          for p in all {
            if (p.to ?? 0) > 0 && p.to != p.static && p.name in option.list(t.config.ports) {
              warn ignored_network_option(
                "is \"host\", so nothing maps the port \"\(p.name)\" to \(p.to)",
                help = "remove it, or give the port `static = \(p.to)` instead of `to`"
              ) at t.config.network_mode
            }
          }
        }
      } else if is_isolated && rules.is_final(own) {
        if t.driver == "podman" {
          warn ignored_network_option(
            "is ignored, since Podman joins the group's network",
            help = "remove it",
            edits = rules.removal
          ) at t.config.network_mode
        } else if !strings.starts_with(own, "container:")
          && t.lifecycle == null
          && (has_connect(group) || len(all) > 0 && len(group.task) == 1 && !publishes(t)) {
          warn outside_group_network(
            "takes the container out of the group's network, where its ports and proxies are",
            help = "remove it",
            edits = rules.removal
          ) at t.config.network_mode
        }
      }

      if t.driver == "docker" {
        let joins_group = is_isolated && !rules.is_set(t.config.network_mode)
        let joins_other = builtin.starts_with(own, "container:")

        if network?.dns != null {
          for name, field in dns_fields {
            if has(t, name) {
              warn ignored_network_option(
                "is ignored, since the group's network has a `dns` block",
                help = "move it to `dns.\(field)` there"
              ) at t.config[name]
            }
          }
        }

        if joins_group || joins_other {
          assert !rules.is_set(t.config.hostname) else shared("network.hostname") at t.config.hostname

          # The driver drops a name server that is not an address.
          if t.config.dns_servers != null && network?.dns == null && lists.any(
            option.list(t.config.dns_servers),
            fn(server) => is_address(str(server)) || rules.is_interpolated(str(server))
          ) {
            if is_isolated && may_get_dns(group, mode) {
              warn shared("network.dns.servers") at t.config.dns_servers
            } else {
              fail shared("network.dns.servers") at t.config.dns_servers
            }
          }
        }

        if joins_other {
          assert !has(t, "extra_hosts") else conflicting_network_option(
            "cannot be set for a container that joins another's network",
            help = "set it on that container"
          ) at t.config.extra_hosts
        } else if joins_group {
          # Here Nomad writes the file itself, and takes less than Docker does.
          for i, line in option.list(t.config.extra_hosts) {
            assert is_hosts_line(str(line)) else conflicting_network_option(
              "must be a name, a colon and an IP address in a group with a network of its own"
            ) at t.config.extra_hosts[i]
          }
        }
      }
    }
  }
}
