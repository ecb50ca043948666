job "a" {
  task "t" {
    driver = "other"
    dynamic "action" {
      for_each = ["a"]
      content { command = "a" }
    }
    dynamic "artifact" {
      for_each = ["a"]
      labels   = ["a"]
      content { source = "https://example.com/a" }
    }
  }
}
