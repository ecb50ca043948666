# jobc import --error-format short --nomad 2.1
variable "apps" {
  type = map(object({
    image = string
    count = optional(number, 2)
    user  = optional(string)
    logs  = optional(object({ files = optional(number, 3) }), {})
  }))
  default = {
    web = { image = "web:1" }
    api = { image = "api:1", count = "5", user = "api", logs = { files = null } }
  }
}

job "shop" {
  dynamic "group" {
    for_each = var.apps
    labels   = [group.key]
    content {
      count = group.value.count
      task "app" {
        driver = "docker"
        user   = group.value.user
        config {
          image = group.value.image
        }
        logs {
          max_files = group.value.logs.files
        }
      }
    }
  }
}
