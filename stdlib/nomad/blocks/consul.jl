let api = import "../api.jl"

{
  ## The Consul namespace for services and keys.
  namespace: String? & api.restarts
  ## The Consul partition that the node must be in.
  partition: String? & api.restarts & api.since("1.7.3")
  ## The Consul cluster. Any other than `default` needs Nomad Enterprise.
  cluster: String & api.restarts ?= "default"
}
