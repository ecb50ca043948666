job "shop" {
  region = "${region}"
  namespace = "a b"
  node_pool = "${pool}"
  datacenters = ["${dc}"]
  group "web" {
    volume "data" {
      type = "host"
      source = "${volume}"
    }
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
    }
  }
}
