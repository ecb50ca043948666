job "a" {
  task "t" {
    driver = "other"
    user = var.owner
    kill_signal = local.signal
    kind = true ? var.kind : "a"
  }
}
