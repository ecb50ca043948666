# A schema for a Docker Compose file, and how its fields are written there. Nothing here is Nomad's.

let Port = Int & >= 1 & <= 65535
let Pinned = satisfies(
  "an image with a version",
  fn(image) => image =~ ':[^/]+$' && image !~ ':latest$',
  "name the version that you tested, as in \"redis:7.4\""
)
let published = fn(ports) => [for port in ports => "\(port.host):\(port.to)"]

Check = {
  command: List(String) & std.json_key("test") & std.json_converted(fn(words) => ["CMD"] + words)
  every: Duration & >= "1s" & std.json_key("interval") ?= "30s"
  retries: Nat ?= 3
}

Service = {
  image: String & Pinned
  restart: "no" | "always" | "on-failure" | "unless-stopped" ?= "unless-stopped"
  env: Map(String) & std.json_key("environment")
  ## By a name of your choice, so that an overlay can change one.
  port: Map({ to: Port, host: Port ?= to }) & std.json_key("ports") & std.json_converted(published)
  ## The services that must start first.
  after: List(String) & std.json_key("depends_on")
  check: Check? & std.json_key("healthcheck")
  ## Keys that this schema does not know.
  extra: { .. } & std.json_merged
}

Project = {
  name: String
  service: Map(Service) & std.json_key("services")

  for own in service {
    for i, other in own.after {
      assert other in service
      else { rule = "known-service", message = "is not a service of this project" }
      at own.after[i]
    }
  }
}

## The project as Compose reads it.
file = fn(project: Project) => std.encode(Project, project)
