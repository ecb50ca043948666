let api = import "../api.jl"

{
  ## The space to set aside, in MB.
  size: Int & >= 10 & api.key("SizeMB") & api.keeps_zero & api.megabytes ?= 300
  ## Whether a new version tries for the same node, to keep the data.
  sticky: Bool ?= false
  ## Whether the data follows the allocation to another node.
  migrate: Bool ?= false
}
