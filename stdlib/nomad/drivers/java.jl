let api = import "../api.jl"
let rules = import "../rules.jl"
let option = import "option.jl"
let Capabilities = import "capabilities.jl"

{
  ## The archive to run.
  jar_path: option.Text
  ## The class to run, instead of an archive's main class.
  class: option.Text
  ## Where to look for classes.
  class_path: option.Text
  ## Options for the virtual machine, such as `-Xmx512m`.
  jvm_options: option.Texts
  ## The program's arguments.
  args: option.Texts
  ## The working folder, as an absolute path.
  work_dir: option.AbsolutePath & api.since("1.9.2")
  ## Whether the task sees only its own processes, or the node's too.
  pid_mode: option.choice(["private", "host"])
  ## Whether the task has an IPC namespace of its own, or the node's.
  ipc_mode: option.choice(["private", "host"])
  ## Linux capabilities to grant.
  cap_add: Capabilities
  ## Linux capabilities to take away.
  cap_drop: Capabilities

  assert rules.is_set(jar_path) || rules.is_set(class)
  else rules.invalid_driver_config("must have a `jar_path` or a `class`")
}
