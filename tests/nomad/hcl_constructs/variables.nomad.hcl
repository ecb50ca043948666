variable "object" {
  type    = object({ a = string, b = number })
  default = { a = 1, b = "2", dropped = 3 }
}
variable "set" {
  type    = set(string)
  default = ["b", "a", "b"]
  validation {
    condition     = length(var.set) == 2
    error_message = "A set has no repeats."
  }
}
variable "numbers" {
  type    = set(number)
  default = [10, 9, "1"]
}
variable "tuple" {
  type    = tuple([string, number])
  default = ["a", 2]
}
variable "null" {
  type    = string
  default = null
}
variable "untyped" { default = [1, "a"] }
variable "nested" {
  type    = map(list(number))
  default = { b = ["1"], a = [] }
}
variable "holes" {
  type    = object({ a = string, b = list(string) })
  default = { a = null, b = null }
}
variable "rows" {
  type    = list(object({ a = string }))
  default = [{ a = null }, { a = 1 }]
}
variables {
  short  = 3
  record = { a = 1 }
}

locals {
  if     = local.std
  std    = upper("a")
  a-b    = 1
  a_b    = 2
  x      = 3
  driver = 4
}

job "variables" {
  task "t" {
    driver = "other"
    config {
      object  = var.object
      set     = [for key, value in var.set : "${key}${value}"]
      numbers = var.numbers
      tuple   = var.tuple
      null    = var.null
      untyped = [var.untyped, var.short, var.record]
      nested  = var.nested
      holes   = [var.holes, var.rows]
      locals  = [local.if, local.a-b, local.a_b, local.driver, [for x in [1] : local.x + x]]
    }
  }
}
