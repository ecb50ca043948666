job "a" {
  task "t" {
    driver = "other"
    resources { cpu = 100
    }
  }
}
