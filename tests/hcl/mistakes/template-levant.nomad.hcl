job "shop" {
  datacenters = [[ .datacenters | toJson ]]
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
    }
  }
}
