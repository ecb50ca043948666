job "a" {
  task "t" {
    driver = "other"
    user = "a
  }
}
