# The keys of Nomad's JSON that hold the server's state, and no part of the job's definition. They are
# read and dropped.
#
# Each list is under the name of the field that holds the block, which a test checks against the
# schema. `request` is the object around `Job`.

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
# `CPU` is a field too. It is listed so that an edit can tell a written 100 from the default.
resources = ["CPU"]
scaling = ["ID", "Namespace", "Target", "CreateIndex", "ModifyIndex"]
