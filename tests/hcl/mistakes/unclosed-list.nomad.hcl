job "a" {
  task "t" {
    driver = "other"
    user = ["a"
    leader = true
    kind = "b"
  }
}
