let api = import "../api.jl"
let services = import "../services.jl"
let Gateway = import "gateway.jl"
let SidecarService = import "sidecar_service.jl"
let SidecarTask = import "sidecar_task.jl"

{
  ## Puts a proxy beside the service, which carries its traffic through the mesh.
  sidecar_service: SidecarService? & api.restarts_if_added
  ## Makes the service a gateway at the edge of the mesh.
  gateway: Gateway? & api.restarts
  ## Whether the task speaks to the mesh itself, with no proxy.
  native: Bool & api.restarts ?= false
  ## Changes the task that runs the sidecar or gateway.
  sidecar_task: SidecarTask? & api.restarts

  assert len([if sidecar_service != null => 1, if gateway != null => 1, if native => 1]) == 1
  else services.invalid_connect(
    "must have exactly one of `sidecar_service`, `gateway` and `native = true`"
  )
}
