job "shop" {
  group "web" {
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
      template {
        destination = "local/run.sh"
        data = <<-EOF
          echo ${#names[@]}
        EOF
      }
    }
  }
}
