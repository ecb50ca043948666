{
  ## The Consul namespace for services and keys.
  namespace: String?
  ## The Consul partition that the node must be in.
  partition: String?
  ## The Consul cluster. Any other than `default` needs Nomad Enterprise.
  cluster: String ?= "default"
}
