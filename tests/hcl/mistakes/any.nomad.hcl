variable "a" {
  type    = list(any)
  default = []
}
job "a" {
  task "t" {
    driver = "other"
    user = "a"
  }
}
