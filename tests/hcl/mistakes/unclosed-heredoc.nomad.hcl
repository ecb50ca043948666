job "a" {
  task "t" {
    driver = "other"
    user = <<END
    a
  }
}
