variable "tags" {
  type    = set(string)
  default = ["b", "a"]
}

job "blocks" {
  vault { role = "inherited" }
  secret "inherited" {
    provider = "nomad"
    path     = "p"
  }
  constraint { distinct_hosts = true }
  dynamic "constraint" {
    for_each = ["a", "b"]
    content {
      distinct_property = "$${meta.${constraint.value}}"
      value             = constraint.key + 1
    }
  }
  affinity {
    attribute = node.class
    regexp    = "b"
    weight    = "5"
  }
  dynamic "update" {
    for_each = true ? [1] : []
    content { max_parallel = 2 }
  }
  dynamic "update" {
    for_each = false ? [1] : []
    content { max_parallel = 3 }
  }

  group "g" {
    dynamic "network" {
      for_each = [1]
      content {
        dynamic "port" {
          for_each = { b = 1, a = 2 }
          iterator = each
          labels   = [each.key]
          content { to = each.value }
        }
      }
    }
    dynamic "service" {
      for_each = var.tags
      content {
        name = "same"
        port = service.key
      }
    }
    dynamic "task" {
      for_each = ["y", "x"]
      labels   = [task.value]
      content {
        driver = "other"
        dynamic "template" {
          for_each = [1, 2]
          content {
            data        = task.value
            destination = "local/${template.key}"
          }
        }
      }
    }
  }

  task "alone" { driver = "other" }
}
