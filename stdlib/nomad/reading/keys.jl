# What the blocks' schemas do not say about the keys of Nomad's JSON.
#
# Each table is by the name of the field that holds the block.

## Keys that hold no part of the job's definition. They are read and dropped.
state = {
  request = [
    "EnforceIndex", "JobModifyIndex", "EvalPriority", "PolicyOverride", "PreserveCounts"
    "PreserveResources", "Submission", "Diff", "Region", "Namespace", "SecretID", "Headers"
  ]
  job = [
    "Status", "StatusDescription", "Stable", "Version", "VersionTag", "SubmitTime", "CreateIndex"
    "ModifyIndex", "JobModifyIndex", "NomadTokenID", "ParentID", "Dispatched", "Payload"
    "DispatchIdempotencyToken", "ConsulToken", "VaultToken"
  ]
  service = ["Namespace"]
  # This one is a field too. It is here so that an edit can tell it from its default.
  resources = ["CPU"]
  scaling = ["ID", "Namespace", "Target", "CreateIndex", "ModifyIndex"]
}

## Keys that Nomad heeds and HCL cannot write. They go in `extra_json`.
passed_on.job = ["Stop", "ConsulNamespace", "VaultNamespace"]

## An old key, and the one that it stands in for.
renamed = { proxy = ["ExposeConfig", "Expose"], expose = ["Path", "Paths"] }

## Keys that Nomad needs a value for, although the language would fill one in.
required = {
  group = ["Name"]
  task = ["Name"]
  constraints = ["Operand"]
  affinities = ["Operand"]
  device = ["Name"]
  template = ["DestPath"]
  secret = ["Name"]
  action = ["Name"]
}

## Fields in which Nomad tells 0, false, "" or {} from null. Everywhere else those mean "not set".
meaningful_zeros = {
  job = ["name", "type"]
  group = ["count", "shutdown_delay", "max_run_duration"]
  update = [
    "max_parallel", "health_check", "min_healthy_time", "healthy_deadline", "progress_deadline"
    "stagger", "canary", "auto_promote", "auto_revert"
  ]
  migrate = ["max_parallel", "health_check", "min_healthy_time", "healthy_deadline"]
  reschedule = ["attempts", "interval", "unlimited", "delay", "delay_function", "max_delay"]
  restart = ["attempts", "interval", "delay", "mode", "render_templates"]
  disconnect = ["replace", "reconcile", "stop_on_client_after"]
  scaling = ["min", "max", "enabled"]
  periodic = ["enabled", "time_zone", "spec_type"]
  region = ["count"]
  affinities = ["weight"]
  spreads = ["weight"]
  ephemeral_disk = ["size"]
  resources = ["cpu", "cores", "memory"]
  device = ["count"]
  logs = ["max_files", "max_file_size"]
  template = [
    "change_mode", "change_signal", "splay", "perms", "uid", "gid", "left_delimiter"
    "right_delimiter"
  ]
  change_script = ["timeout"]
  wait = ["min", "max"]
  artifact = ["destination", "mode"]
  volume_mount = ["volume", "propagation_mode"]
  vault = ["env", "change_mode", "change_signal"]
  check_restart = ["grace"]
  service = ["max_connections", "max_pending_requests", "max_concurrent_requests"]
  sidecar_task = ["kill_timeout"]
  gateway = ["mesh"]
  proxy = ["connect_timeout"]
}

## Keys that open a record with no fixed fields. The server keeps those in no order.
leading.config = ["image", "command", "args"]
