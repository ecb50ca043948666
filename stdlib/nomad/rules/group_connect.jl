# A group's rules for Consul Connect: what sidecars, gateways and native services need of its
# network and its tasks.

let lists = import "../../std/lists.jl"
let strings = import "../../std/strings.jl"
let ports = import "../ports.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"
let versions = import "../versions.jl"

let is_lower_case = fn(text) => text == strings.lower(text)

let has_dns = fn(network) =>
  network.dns != null && len(network.dns.servers + network.dns.searches + network.dns.options) > 0

let is_native = fn(task, connected) =>
  lists.any(connected, fn(s) => s.connect.native && (!rules.is_set(s.task) || s.task == task.name))

{
  let connected = [for s in self.service => if s.connect != null => s]
  if len(connected) > 0 {
    let all_networks = ports.networks_of(self)
    let labels = ports.labels(all_networks)
    let mode = if len(all_networks) == 1 then all_networks[0].mode ?? "" else ""

    for s in connected {
      if strings.starts_with(mode, "cni/") && !s.connect.native {
        assert !versions.before("1.11.0")
        else versions.needs("1.11.0", "is on a CNI network", "use the mode \"bridge\"") at s.connect
      }

      if s.connect.sidecar_service != null {
        assert services.is_isolated(mode) else services.invalid_connect(
          "needs the group to have one network, in mode \"bridge\" or \"cni/…\"",
          help = "write `network.mode = \"bridge\"` in the group",
          edits = rules.setting([self, "network", "mode"], "bridge")
        ) at s.connect.sidecar_service
        assert is_lower_case(rules.with_stand_ins(s.name ?? "", "")) else services.invalid_connect(
          "must be in lower case for a Connect sidecar, but it is \"\(s.name)\""
        ) at s.name

        assert !(s.connect.sidecar_service.port in ports.static_labels(all_networks))
        else services.invalid_connect(
          "must not be a static port's label, as Nomad adds a dynamic port with it",
          help = "leave it out, or name a port that has no `static`"
        ) at s.connect.sidecar_service.port

        let proxy = s.connect.sidecar_service.proxy
        for p in proxy?.expose?.path ?? {} {
          assert ports.resolves(p.listener_port ?? "", labels, self.service)
          else ports.unknown_port_label(ports.undeclared(p.listener_port, labels))
          at p.listener_port
        }

        let transparent = proxy?.transparent_proxy
        if transparent != null {
          assert len(connected) == 1 else services.invalid_connect(
            "needs its service to be the group's only one with `connect`"
          ) at transparent
          assert transparent.no_dns || !lists.any(all_networks, has_dns)
          else services.invalid_connect(
            "cannot use Consul's DNS while the group sets `network.dns`",
            help = "set `no_dns = true`, or remove `network.dns`"
          ) at transparent

          let static_labels = ports.static_labels(all_networks)
          for i, port in transparent.exclude_inbound_ports {
            assert ports.is_in_range(str(port)) || port in static_labels
            else services.invalid_connect(
              rules.unknown(
                "a port number, or the label of a static port", port, static_labels, null
              )
            ) at transparent.exclude_inbound_ports[i]
          }
        }

        for c in s.check {
          let has_port = rules.is_set(s.port) || rules.is_set(c.port)
          if c.expose && has_port && strings.starts_with(c.path ?? "", "/") {
            assert ports.is_number(ports.label_of(s)) || s.port in ports.static_labels(all_networks)
            else services.invalid_connect(
              "needs the service's `port` to be a number, or the label of a static port",
              help = "set the service's `port` to the number that the task listens on"
            ) at c.expose
          }
        }
      } else if s.connect.gateway != null {
        assert mode == "host" || services.is_isolated(mode) else services.invalid_gateway(
          "needs the group to have one network, in mode \"bridge\", \"host\" or \"cni/…\"",
          help = "write `network.mode = \"bridge\"` in the group",
          edits = rules.setting([self, "network", "mode"], "bridge")
        ) at s.connect.gateway
      } else if s.connect.native {
        assert rules.is_set(s.task) || len(self.task) == 1 && len(all_networks) > 0
        else services.invalid_connect(
          "is required for native Connect unless the group has one task and a network"
        ) at s.task
      }

      for m in s.connect.sidecar_task?.volume_mount ?? {} {
        assert m.volume == null || m.volume in rules.names(self.volume)
        else rules.no_such_volume(m.volume, rules.names(self.volume)) at m.volume
      }
    }

    assert !lists.any(connected, services.has_sidecar) || is_lower_case(self.name ?? "")
    else services.invalid_connect(
      "must be in lower case for a group with a Connect sidecar, but it is \"\(self.name)\""
    ) at self.name

    for u in lists.duplicates(services.upstreams(connected), services.listener_of) {
      fail rules.duplicate_port(
        "must listen at an address of its own, but another upstream has this one",
        help = "give it another `local_bind_port`"
      ) at u[services.listener_field(u)]
    }
  }

  for t in self.task {
    # Nomad overwrites the kind of a task that speaks Connect itself.
    if t.kind != null && strings.starts_with(t.kind, "connect-proxy:") && !is_native(t, connected) {
      let proxied = [for s in connected => if services.has_sidecar(s) => s]
      let wanted = strings.trim_prefix(t.kind, "connect-proxy:")
      assert lists.any(proxied, fn(s) => s.name == wanted || !rules.is_final(s.name))
      else services.invalid_connect(
        "must name one of the group's services with a sidecar, but names \"\(wanted)\""
      ) at t.kind
    }
  }
}
