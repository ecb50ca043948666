locals {
  user = "ann"
  image = "shop:1"
}

job "shop" {
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = local.image
      }
      user = "root"
      env {
        OWNER = local.user
      }
      kill_signal = local.user == "ann" ? "SIGINT" : "SIGTERM"
    }
  }
}
