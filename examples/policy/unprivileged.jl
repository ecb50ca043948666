# No container gets the run of its node. A storage plugin cannot do without.

job.*.group.*.task.*: {
  # The node converts strings, so only these are sure to mean no.
  assert self.config?.privileged in [null, false, "false", "0"] || self.csi_plugin != null else {
    message = "containers may not be privileged"
    help = "ask for what the task needs with `cap_add`"
  } at config.privileged
  ..
}
