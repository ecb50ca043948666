let strings = import "../../std/strings.jl"
let api = import "../api.jl"
let rules = import "../rules.jl"
let services = import "../services.jl"
let types = import "../types.jl"
let CheckRestart = import "check_restart.jl"

let probes = ["http", "tcp", "grpc", "script"]

# The server reads a negative count as 0.
let Streak = Int & late(>= 0)

let not_for_scripts = "does not work for a script check"

{
  ## The check's name. Its key by default; with null, Nomad makes one from the service's.
  name: String?
  ## How to probe the service. Only Consul runs `grpc` and `script` checks.
  type: String & late(one_of(probes))
  ## How often to probe.
  interval: Duration & >= "1s"
  ## How long a probe may take.
  timeout: Duration & >= "1s"
  ## The port to probe. Left out, it is the service's.
  port: types.PortLabel? & api.key("PortLabel") & api.names_port
  ## Whose address to probe. Left out, it is the node's.
  address_mode: ("host" | "driver" | "alloc" | "alloc_ipv6" | "")?
  ## The path to ask for, which an HTTP check must have.
  path: String?
  ## The scheme of an HTTP check: `http`, unless this is `https`.
  protocol: String?
  ## The method of an HTTP check. Left out, it is GET.
  method: String?
  ## The headers of an HTTP check, each with a list of values.
  header: Map(List(String))
  ## What an HTTP check sends.
  body: String?
  ## The program to run inside the task, which a script check must have.
  command: String?
  ## The script's arguments.
  args: List(String)
  ## The task that a group's script check runs in. Left out, it is the service's.
  task: String? & api.key("TaskName")
  ## The one service that a gRPC check asks about. Left out, it asks about the whole server.
  grpc_service: String? & api.key("GRPCService")
  ## Whether a gRPC check uses TLS.
  grpc_use_tls: Bool & api.key("GRPCUseTLS") ?= false
  ## The name that the service's certificate must have.
  tls_server_name: String? & api.key("TLSServerName")
  ## Whether to accept any certificate.
  tls_skip_verify: Bool & api.key("TLSSkipVerify") ?= false
  ## Whether the Connect sidecar lets the probe through from outside the mesh.
  expose: Bool ?= false
  ## The status before the first probe. Left out, it is critical.
  initial_status: ("passing" | "warning" | "critical" | "")?
  ## How many probes in a row must pass before the check does.
  success_before_passing: Streak?
  ## How many probes in a row must fail before the check gives a warning.
  failures_before_warning: Streak? & api.since("1.7.3")
  ## How many probes in a row must fail before the check is critical.
  failures_before_critical: Streak?
  ## Restarts the task when the check keeps failing. Each field left out is the service's.
  check_restart: CheckRestart?
  ## How the check counts towards a deployment's health. Left out, the service decides.
  on_update: ("require_healthy" | "ignore_warnings" | "ignore" | "")?
  ## A description for Consul to show.
  notes: String? & api.since("1.8.1")
  ## Nomad reads this and makes no use of it.
  advertise: String? & api.discarded

  # The server takes a type in any case, and the node only in lower case.
  let probe = strings.lower(type)
  assert probe in probes
  else services.invalid_check(rules.unknown("a type of check", type, probes, null)) at type

  if probe == "http" {
    assert rules.is_set(path) else services.invalid_check(
      "is required for an HTTP check",
      help = "add the path to ask for, such as `path = \"/health\"`"
    ) at path
    if path != null {
      assert strings.starts_with(path, "/") || path !~ '^[^/?#]*:' else services.invalid_check(
        "must be a path with no scheme or host, but it is \"\(path)\"",
        help = "Nomad supplies the host and port, and `protocol` the scheme"
      ) at path
      assert rules.is_plain(path, "/_.?=&")
        || path !~ '^[^#]*[\x00-\x1f\x7f]|^[^?]*%([0-9a-fA-F]?([^0-9a-fA-F]|$))'
      else services.invalid_check(
        "must have no control characters, and two hex digits after each `%`"
      ) at path
    }
  } else if probe == "script" {
    assert rules.is_set(command)
    else services.invalid_check("is required for a script check") at command
    assert (success_before_passing ?? 0) <= 0
    else services.invalid_check(not_for_scripts) at success_before_passing
    assert (failures_before_warning ?? 0) <= 0
    else services.invalid_check(not_for_scripts) at failures_before_warning
    assert (failures_before_critical ?? 0) <= 0
    else services.invalid_check(not_for_scripts) at failures_before_critical
  }

  assert address_mode != "alloc_ipv6" || services.has_ipv6_mode
  else services.needs_ipv6_mode at address_mode

  assert !expose || probe == "http" || probe == "grpc"
  else services.invalid_check("works only for HTTP and gRPC checks") at expose
}
