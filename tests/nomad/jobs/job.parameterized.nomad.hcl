job "parameterized" {
  type = "batch"
  parameterized {
    payload       = "required"
    meta_required = ["input"]
    meta_optional = ["quality"]
  }
  group "main" {
    task "app" {
      driver = "custom"
      dispatch_payload {
        file = "input.json"
      }
    }
  }
}
