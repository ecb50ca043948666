# A service's rules for the tags that Traefik reads. Only `prefix.jl` loads if it has none.

let rules = import "../rules.jl"
let lists = import "../../std/lists.jl"
let checks = import "../../traefik/checks.jl"
let prefix = import "../../traefik/prefix.jl"

{
  if len(self.tags) > 0 || len(self.canary_tags) > 0 || self.connect != null {
    # A sidecar has a port of its own, and takes the service's tags unless it has some.
    let has_port = rules.is_set(self.port) || self.connect != null

    for holder in [self, if self.connect?.sidecar_service != null => self.connect.sidecar_service] {
      for field in ["tags", "canary_tags"] {
        if field in holder && lists.any(holder[field], prefix.is_for_traefik) {
          for findings in checks(holder[field], has_port) {
            for finding in findings { warn finding.message at holder[field][finding.index] }
          }
        }
      }
    }
  }
}
