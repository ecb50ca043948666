variable "extra" {
  type = list(object({ name = string }))
  default = []
}

job "shop" {
  group "web" {
    dynamic "task" {
      for_each = var.extra
      labels = [task.value.name]
      content {
        driver = "docker"
        kill_timeout = "soon"
        user = task.value.nmae
        config {
          image = "side:1"
          privilegd = true
        }
        resources {
          memroy = 64
        }
      }
    }
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
    }
  }
}
