# A job with values that no file decides.

variable "users" {
  default = { ann = "a" }
}

job "shop" {
  meta {
    run = uuidv4()
  }
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
        volumes = ["${pathexpand("~/data")}:/data"]
      }
      env {
        ADMIN = bcrypt("a")
        USERS = join(",", [for name, word in var.users : "${name}:${bcrypt(word)}"])
      }
    }
  }
}
