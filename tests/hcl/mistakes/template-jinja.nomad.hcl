job "shop" {
  {% if pool %}
  node_pool = "{{ pool }}"
  {% endif %}
  group "web" {
    count = {{ copies }}
    task "app" {
      driver = "docker"
      config {
        image = "shop:1"
      }
    }
  }
}
