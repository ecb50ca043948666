# The types of what templates look up. Go's own are written as in Go, such as `[]string`.
#
#   fields    the type of each field
#   methods   as `functions.jl` declares functions; `does` gets the value first
#   like      the list or map that it is
#   prints    the field that is printed for it
#   called    how messages name it, and `help` is what they advise where it does not fit

let lists = import "../../std/lists.jl"

let Names = "map[string]string"

let sorted = fn(items) => [for name in lists.sort(keys(items)) => { K = name, V = items[name].Value }]

let of_a_variable = { Metadata = "() Metadata", Parent = "() Variable" }

let variable_fields = {
  Namespace = "string"
  Path = "string"
  CreateIndex = "uint64"
  ModifyIndex = "uint64"
  CreateTime = "any"
  ModifyTime = "any"
}

let items = {
  called = "a Nomad variable"
  help = "its `.ItemsMap` is a plain map"
  like = "map[string]Item"
  methods = of_a_variable & {
    Keys = { is = "() []string", does = fn(items) => lists.sort(keys(items)) }
    Values = { is = "() []string", does = fn(items) => [for pair in sorted(items) => pair.V] }
    Tuples = { is = "() []Tuple", does = sorted }
    ItemsMap = {
      is = "() map[string]any"
      does = fn(items) => (
        let is_known = lists.all(values(items), fn(item) => item.Value != null),
        if is_known then { for name, item in items { "\(name)" = item.Value } } else null
      )
    }
  }
}

# Nomad

## What `nomadVar` gives.
"*Items" = items

Items = items

Item = {
  called = "an item of a Nomad variable"
  help = "an item prints as its text, but is not a string: add `.Value`"
  fields = { Key = "string", Value = "string" }
  methods = of_a_variable & { String = { is = "() string", does = fn(item) => item.Value } }
  prints = "Value"
  is_json_text = true
}

Tuple = { called = "a pair of `.Tuples`", fields = { K = "string", V = "string" } }

Metadata = {
  called = "the metadata of a Nomad variable"
  help = "its `.Path` is a string"
  fields = variable_fields
  methods.String = { is = "() string", does = fn(variable) => variable.Path }
  prints = "Path"
}

Variable = {
  called = "a whole Nomad variable"
  fields = variable_fields & { Items = "Items" }
  methods.Metadata = "() Metadata"
}

NomadService = {
  called = "an instance of a Nomad service"
  fields = {
    ID = "string"
    Name = "string"
    Node = "string"
    Address = "string"
    Port = "int"
    Datacenter = "string"
    Tags = "Tags"
    JobID = "string"
    AllocID = "string"
  }
}

"[]NomadService".called = "the list of a Nomad service's instances"

Tags = { called = "a list of tags", like = "[]string" }

CatalogEntry = {
  called = "an entry of the catalog"
  help = "look its instances up by its `.Name`"
  fields = { Name = "string", Tags = "Tags" }
}

# Consul

Service = {
  called = "an instance of a Consul service"
  fields = {
    Node = "string"
    NodeID = "string"
    NodeAddress = "string"
    NodeTaggedAddresses = Names
    NodeMeta = Names
    ServiceMeta = Names
    Address = "string"
    ServiceTaggedAddresses = "map[string]TaggedAddress"
    ID = "string"
    Name = "string"
    Tags = "Tags"
    Checks = "any"
    Status = "string"
    Port = "int"
    Weights = "Weights"
  }
}

"[]Service".called = "the list of a Consul service's instances"

TaggedAddress = { called = "a tagged address", fields = { Address = "string", Port = "int" } }

Weights = { called = "a service's weights", fields = { Passing = "int", Warning = "int" } }

KeyPair = {
  called = "a Consul key with its value"
  help = "read its `.Key` or its `.Value`"
  fields = {
    Path = "string"
    Key = "string"
    Value = "string"
    CreateIndex = "uint64"
    ModifyIndex = "uint64"
    LockIndex = "uint64"
    Flags = "uint64"
    Session = "string"
  }
}

Node = {
  called = "a Consul node"
  fields = {
    ID = "string"
    Node = "string"
    Address = "string"
    Datacenter = "string"
    TaggedAddresses = Names
    Meta = Names
  }
}

NodeWithServices = {
  called = "a Consul node with its services"
  fields = { Node = "Node", Services = "[]NodeService" }
}

NodeService = {
  called = "a service of a Consul node"
  fields = {
    ID = "string"
    Service = "string"
    Tags = "Tags"
    Meta = Names
    Port = "int"
    Address = "string"
    EnableTagOverride = "bool"
  }
}

# Vault

Secret = {
  called = "a Vault secret"
  help = "what it holds is under `.Data`"
  fields = {
    RequestID = "string"
    LeaseID = "string"
    LeaseDuration = "int"
    Renewable = "bool"
    Data = "map[string]any"
    Warnings = "[]string"
    Auth = "any"
    WrapInfo = "any"
  }
}

Certificate = {
  called = "a certificate from Vault"
  fields = { Cert = "string", Key = "string", CA = "string", CAChain = "[]string" }
  methods.Data = "() Certificate"
}

# Templates' own

Channel = {
  called = "the numbers of `loop`"
  help = "only `range` can read them; `sprig_until` makes a list"
}

Scratch = {
  called = "the scratch pad"
  methods = {
    Key = { is = "(key string) bool", does = "hasKey" }
    Get = { is = "(key string) any", does = "Get" }
    Set = { is = "(key string, value any) string", does = "Set" }
    SetX = { is = "(key string, value any) string", does = "SetX" }
    MapSet = { is = "(map string, key string, value any) string", does = "MapSet" }
    MapSetX = { is = "(map string, key string, value any) string", does = "MapSetX" }
    MapValues = { is = "(map string) []any", does = "MapValues" }
  }
}

"json.Number" = {
  called = "a number from Vault"
  help = "Vault's numbers are text of a type of their own: pipe it through `print`, and then `parseInt`"
}

"map[any]any" = { called = "a map from `parseYAML`", help = "write the data as JSON, and use `parseJSON`" }

"nil" = { called = "no value", help = "a key or a field is missing here: check its spelling" }
