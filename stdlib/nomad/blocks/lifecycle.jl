{
  ## When the task starts: before the main tasks, once they are running, or after they end.
  hook: "prestart" | "poststart" | "poststop"
  ## Whether the task runs for as long as the main tasks do, instead of once.
  sidecar: Bool ?= false
}
