# The schemas that jobs are written against: one for each of Nomad's blocks.

let api = import "api.jl"

## All that Nomad is asked to run under one name.
job = import "blocks/job.jl"
## Tasks that run together on one node.
group = import "blocks/group.jl"
## One program, and the driver that runs it.
task = import "blocks/task.jl"

## A condition that a node must meet.
constraint = import "blocks/constraint.jl"
## A preference for some nodes over others.
affinity = import "blocks/affinity.jl"
## How allocations are shared out over an attribute's values.
spread = import "blocks/spread.jl"
## The processor time, memory and devices that a task needs.
resources = import "blocks/resources.jl"
## Hardware that a task needs, such as a GPU.
device = import "blocks/device.jl"
## The limits and the policy within which an autoscaler works.
scaling = import "blocks/scaling.jl"

## How a new version of a job rolls out.
##
## Where neither the group nor the job says, Nomad replaces one allocation at a time, with no
## canaries. Each must pass its checks for "10s" within "5m", and the deployment must make progress
## every "10m".
update = import "blocks/update.jl"
## How allocations leave a draining node.
##
## Where neither the group nor the job says, one moves at a time, and must pass its checks for "10s"
## within "5m".
migrate = import "blocks/migrate.jl"
## How a failed task is restarted on its node.
restart = import "blocks/restart.jl"
## How a failed allocation moves to another node.
##
## Where neither the group nor the job says, a service job tries for ever, with a delay that doubles
## from "30s" to "1h". A batch job tries once in "24h", after "5s".
reschedule = import "blocks/reschedule.jl"
## What happens when a node loses touch with the servers.
disconnect = import "blocks/disconnect.jl"
## When a task runs, beside its group's main tasks.
lifecycle = import "blocks/lifecycle.jl"
## A batch job's timetable.
periodic = import "blocks/periodic.jl"
## What a dispatch of the job may bring.
parameterized = import "blocks/parameterized.jl"
## The hours in which a task runs.
schedule = import "blocks/schedule.jl"
## The regions that a job runs in.
multiregion = import "blocks/multiregion.jl"

## A group's network.
network = import "blocks/network.jl"
## A port on the node, under a label.
port = import "blocks/port.jl"
## An entry in Consul's or Nomad's service discovery.
service = import "blocks/service.jl"
## A probe of a service's health.
check = import "blocks/check.jl"
## When a failing check restarts its task.
check_restart = import "blocks/check_restart.jl"

## A service's place in Consul's service mesh.
connect = import "blocks/connect.jl"
## The proxy that stands beside a service.
sidecar_service = import "blocks/sidecar_service.jl"
## The task that runs a sidecar or a gateway.
sidecar_task = import "blocks/sidecar_task.jl"
## What a sidecar connects to, and how.
proxy = import "blocks/proxy.jl"
## A service that is reached through a sidecar: one of a proxy's `upstreams`.
upstream = import "blocks/upstream.jl"
## Which traffic a sidecar takes over.
transparent_proxy = import "blocks/transparent_proxy.jl"
## A proxy at the edge of the mesh.
gateway = import "blocks/gateway.jl"
## A gateway that lets traffic into the mesh.
ingress = import "blocks/ingress.jl"
## A gateway that lets traffic out of the mesh.
terminating = import "blocks/terminating.jl"

## A file that is rendered for a task.
template = import "blocks/template.jl"
## A file that is downloaded for a task.
artifact = import "blocks/artifact.jl"
## Storage that a group asks for.
volume = import "blocks/volume.jl"
## Where a volume appears inside a task.
volume_mount = import "blocks/volume_mount.jl"
## A group's scratch space.
ephemeral_disk = import "blocks/ephemeral_disk.jl"
## A task's part as a storage plugin.
csi_plugin = import "blocks/csi_plugin.jl"
## How much of a task's output is kept.
logs = import "blocks/logs.jl"

## A token that proves who a task or service is.
identity = import "blocks/identity.jl"
## A task's access to Vault.
vault = import "blocks/vault.jl"
## The part of Consul that a group or task uses.
consul = import "blocks/consul.jl"
## A secret that is fetched for a task.
secret = import "blocks/secret.jl"
## A command that an operator can run inside a task.
action = import "blocks/action.jl"
## What Nomad's web interface shows about a job.
ui = import "blocks/ui.jl"

## The job as Nomad sees it: each group has its `count`, `update`, `reschedule` and `migrate` in
## full, and each task its `restart` and `vault`. A rule's `at` leads to the line that set a value.
effective = import "effective.jl"

## Keeps a record in a driver's `config` from being wrapped in a list.
bare = fn(record): api.Bare => record
