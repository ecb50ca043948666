# jobc check --allow-missing-files --error-format short
job "shop" {
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
      env {
        KEY = file("absent.key")
        USER = jsondecode(file("${"absent"}.json")).user
      }
    }
  }
}
