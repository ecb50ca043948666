job "shop" {
  group "web" {
    count = "{{ copies }}"
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
      kill_timeout = "{{ patience }}"
    }
  }
}
