# The shapes of Nomad's API, under the API's own names. Each is read from its block's schema.

let api = import "api.jl"

## What `toJson` gives, and what `jobc build` prints under "Job".
Job = api.shape_of(stanza.job)
## What a `stanza.group` becomes.
TaskGroup = api.shape_of(stanza.group)
## What a `stanza.task` becomes.
Task = api.shape_of(stanza.task)

## What a `stanza.affinity` becomes.
Affinity = api.shape_of(stanza.affinity)
## What a `stanza.artifact` becomes.
Artifact = api.shape_of(stanza.artifact)
## What a `stanza.check_restart` becomes.
CheckRestart = api.shape_of(stanza.check_restart)
## What a `stanza.connect` becomes.
Connect = api.shape_of(stanza.connect)
## What a `stanza.constraint` becomes.
Constraint = api.shape_of(stanza.constraint)
## What a `stanza.ephemeral_disk` becomes.
EphemeralDisk = api.shape_of(stanza.ephemeral_disk)
## What a `stanza.lifecycle` becomes.
Lifecycle = api.shape_of(stanza.lifecycle)
## What a `stanza.logs` becomes.
LogConfig = api.shape_of(stanza.logs)
## What a `stanza.migrate` becomes.
Migrate = api.shape_of(stanza.migrate)
## What a `stanza.network` becomes.
Network = api.shape_of(stanza.network)
## What a `stanza.periodic` becomes.
Periodic = api.shape_of(stanza.periodic)
## What a `stanza.port` becomes.
Port = api.shape_of(stanza.port)
## What a `stanza.proxy` becomes.
Proxy = api.shape_of(stanza.proxy)
## What a `stanza.reschedule` becomes.
ReschedulePolicy = api.shape_of(stanza.reschedule)
## What a `stanza.resources` becomes.
Resources = api.shape_of(stanza.resources)
## What a `stanza.restart` becomes.
RestartPolicy = api.shape_of(stanza.restart)
## What a `stanza.service` becomes.
Service = api.shape_of(stanza.service)
## What a `stanza.check` becomes.
ServiceCheck = api.shape_of(stanza.check)
## What a `stanza.sidecar_service` becomes.
SidecarService = api.shape_of(stanza.sidecar_service)
## What a `stanza.sidecar_task` becomes.
SidecarTask = api.shape_of(stanza.sidecar_task)
## What a `stanza.spread` becomes.
Spread = api.shape_of(stanza.spread)
## What a `stanza.template` becomes.
Template = api.shape_of(stanza.template)
## What a `stanza.update` becomes.
Update = api.shape_of(stanza.update)
## What a `stanza.upstream` becomes.
Upstream = api.shape_of(stanza.upstream)
## What a `stanza.vault` becomes.
Vault = api.shape_of(stanza.vault)
## What a `stanza.volume` becomes.
Volume = api.shape_of(stanza.volume)
## What a `stanza.volume_mount` becomes.
VolumeMount = api.shape_of(stanza.volume_mount)
