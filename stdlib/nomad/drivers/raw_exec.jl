let api = import "../api.jl"
let rules = import "../rules.jl"
let types = import "../types.jl"
let option = import "option.jl"

{
  ## The program to run on the node, with no isolation.
  command: types.Text & != ""
  ## The program's arguments.
  args: option.Texts
  ## The working folder, as an absolute path.
  work_dir: option.AbsolutePath & api.since("1.9.2")
  ## Environment variables to keep from the task, where `*` matches any characters.
  denied_envvars: option.Texts & api.since("1.10.0")
  ## How much sooner the kernel kills the task when memory runs out.
  oom_score_adj: option.amount_in(0, 1000) & api.since("1.8.1")
  ## The cgroup to run in instead of Nomad's, under cgroups v2.
  cgroup_v2_override: option.Text & api.since("1.8.0")
  ## The cgroup to run in for each controller, under cgroups v1.
  cgroup_v1_override: option.Pairs & api.since("1.8.0")

  assert !rules.is_set(cgroup_v2_override) || len(cgroup_v1_override ?? []) == 0
  else rules.invalid_driver_config("cannot be set together with `cgroup_v1_override`")
  at cgroup_v2_override
}
