job "a" {
  task "t" {
    driver = "other"
    lifecycle {}
  }
}
