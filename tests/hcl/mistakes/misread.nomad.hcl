job "shop" {
  affinity {
    attribute = "${node.datacenter}"
    value     = "dc1"
    weight    = 300
  }
  task "app" {
    driver = "docker"
    config { image = "shop:1" }
  }
}
