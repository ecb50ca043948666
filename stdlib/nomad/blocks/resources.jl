let api = import "../api.jl"
let rules = import "../rules.jl"
let versions = import "../versions.jl"
let Device = import "device.jl"
let Network = import "network.jl"

## Nomad ignores `disk` in a task's resources. The group's `ephemeral_disk.size` sets disk space
## aside.
##   wrong in a group: task.app.resources.disk = 500
##   right: ephemeral_disk.size = 500
let ignored_disk = rule("ignored-disk", "warn")

## Nomad no longer schedules by `iops`, so the field has no effect.
##   wrong in a task: resources = { cpu = 200, iops = 10 }
##   right: resources = { cpu = 200 }
let ignored_iops = rule("ignored-iops", "warn")

let Numa = {
  ## How firmly the task's cores must share one NUMA node.
  affinity: "none" | "prefer" | "require" | "" ?= "none"
  ## The names of the task's devices that must be on that node too.
  devices: List(String) & api.since("1.9.0")
}

# Only a Connect proxy may ask for no memory, and it then gets what Nomad chooses.
let granted = fn(memory) => if memory == 0 then 128 else memory

# The least that may be asked for differs between a task and a proxy: see `rules/amounts.jl`.
{
  ## Processor time in MHz. There is no default beside `cores`.
  cpu: Int? & api.key("CPU") & api.keeps_zero & api.restarts ?= if cores == null then 100 else null
  ## Whole cores for this task alone, instead of `cpu`.
  cores: (Int & late(>= 0))? & api.keeps_zero & api.restarts
  ## Memory to set aside, in MB.
  memory: Int & api.key("MemoryMB") & api.keeps_zero & api.megabytes & api.restarts ?= 300
  ## How much memory the task may use while the node has some to spare, in MB. With -1, any amount.
  memory_max: Int? & api.key("MemoryMaxMB") & api.megabytes & api.restarts
  ## The size of the `secrets/` folder, in MB.
  secrets: Nat? & api.key("SecretsMB") & api.megabytes & api.restarts & api.since("1.8.3")
  ## Hardware such as GPUs, by `type`, `vendor/type` or `vendor/type/model`.
  device: Map(Device) & api.key("Devices") & api.labelled & api.restarts
  ## Keeps the task's cores near its memory. Nomad Enterprise only.
  numa: Numa? & api.key("NUMA") & api.restarts
  ## Deprecated: use the group's `network`.
  network: Network? & api.listed("Networks") & api.restarts_if_added
  ## Deprecated: any networks after the first.
  networks: List(Network)
    & api.key("Networks")
    & api.block("network")
    & api.ordered
    & api.restarts_if_added
  ## Nomad ignores this: use the group's `ephemeral_disk.size`.
  disk: Int? & api.key("DiskMB") & api.megabytes & api.discarded
  ## Deprecated: Nomad no longer sets disk operations aside.
  iops: Int? & api.key("IOPS")

  device.[key].name ?= key

  assert memory_max == null || memory_max >= granted(memory) || memory_max == 0 || memory_max == -1
  else rules.invalid_resources(
    "must be at least `memory`, which is \(granted(memory)), but it is \(memory_max)"
  ) at memory_max

  assert secrets == null || secrets <= granted(memory) else rules.invalid_resources(
    "must be at most `memory`, which is \(granted(memory)), but it is \(secrets)"
  ) at secrets

  assert (cores ?? 0) >= 0 || versions.before("2.0.5")
  else rules.invalid_resources("must be at least 0, but it is \(cores)") at cores

  if (disk ?? 0) != 0 {
    warn ignored_disk(
      "is ignored",
      help = "remove it; the group's `ephemeral_disk.size` sets space aside",
      edits = rules.removal,
      safe = true
    ) at disk
  }
  if (iops ?? 0) != 0 {
    warn ignored_iops("has no effect", help = "remove it", edits = rules.removal) at iops
  }
}
