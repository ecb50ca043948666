job "a" {
  task "t" {
    driver = "other"
    user = ["a" "b"]
    meta = { a = 1 b = 2 }
    kind = max(1 2)
  }
}
