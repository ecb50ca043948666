job "periodic" {
  type = "batch"
  periodic {
    crons            = ["0 3 * * *", "0 15 * * 6"]
    time_zone        = "Europe/Paris"
    prohibit_overlap = true
  }
  group "main" {
    task "app" {
      driver = "custom"
    }
  }
}
