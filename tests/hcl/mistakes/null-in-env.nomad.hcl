job "a" {
  task "t" {
    driver = "other"
    env { A = null }
  }
}
