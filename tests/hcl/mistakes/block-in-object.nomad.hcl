job "a" {
  task "t" {
    driver = "other"
    config = {
      driver_config {
        a = 1
      }
    }
  }
}
