job "shop" {
  region = "[[ var "region" . ]]"
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
    }
  }
}
