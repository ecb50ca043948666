# No container gets the run of its node. A storage plugin cannot do without.

job.*.group.*.task.*: {
  assert !(self.config?.privileged in [true, "true"]) || self.csi_plugin != null else {
    message = "containers may not be privileged"
    help = "ask for what the task needs with `cap_add`"
  } at config.privileged
  ..
}
