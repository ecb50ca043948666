# What a cluster holds, for rendering templates offline. A value that is null becomes a placeholder.

let Text = (String | Number | Bool)?

let Instance = {
  address: String? ?= null
  port: Int? ?= null
  tags: List(String) ?= []
  meta: Map(String) ?= {}
}

{
  ## What only the node knows, by the name that `env` reads, such as `"meta.rack"` or `NOMAD_PORT_http`.
  node: Map(Text) ?= {}
  ## The items of each Nomad variable, by its path.
  variables: Map(Map(Text))?
  ## The instances of each service, for both Nomad's catalog and Consul's. Where this is given, a
  ## service that it lacks has no instances.
  services: Map(List(Instance))?
  ## The value of each of Consul's keys.
  "keys": Map(Text)?
  ## The `.Data` of each of Vault's secrets, by its path.
  secrets: Map(Map(Any))?
}
