let api = import "../api.jl"
let types = import "../types.jl"
let option = import "option.jl"
let Capabilities = import "capabilities.jl"

{
  ## The program to run, as a path inside the task's own root.
  command: types.Text & != ""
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
}
