server = {
  limits = {
    cpu = 100
  port = 80
}
