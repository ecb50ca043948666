job "a" {
  task "t" {
    driver = "other"
    resources {
  }
}
