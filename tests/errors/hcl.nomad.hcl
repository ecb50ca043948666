job "a" {
  task "t" {
    driver = "other"
    user   = var.owner
    resources { cpu = 100 }
    resources { memory = 100 }
  }
}
