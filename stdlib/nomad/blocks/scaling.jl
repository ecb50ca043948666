let api = import "../api.jl"

{
  ## The least that the count or resource may be. Left out in a group, it is the group's `count`.
  min: Nat? & api.keeps_zero
  ## The most that it may be. A group must say.
  max: Nat? & api.keeps_zero
  ## Whether the autoscaler acts on the policy.
  enabled: Bool & api.keeps_zero ?= true
  ## The autoscaler's instructions, which Nomad passes on unread.
  policy: { .. } & api.free_form
  ## What is scaled. This follows from where the block stands.
  type: ("horizontal" | "vertical_cpu" | "vertical_mem" | "")? & api.names_block
}
