job "a" {
  datacenters = ["a"
  priority = 60
  task "t" {
    driver = "other"
  }
}
