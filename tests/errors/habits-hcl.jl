# jobc eval --error-format short
// A comment.
variable "tag" {
  default = "1"
}
job "shop" {
  update {
    canary = 1
  }
}
count = true ? 3 : 1
data = <<EOT
some text
EOT
ports = [for p in [80] : p]
