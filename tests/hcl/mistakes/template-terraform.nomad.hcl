job "shop" {
  group "web" {
    count = ${copies}
    %{ if large }
    ephemeral_disk { size = ${disk} }
    %{ endif }
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
    }
  }
}
