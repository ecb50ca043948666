# jobc check --error-format short --nomad 1.9
job "shop" {
  group "web" {
    max_client_disconnect      = "1h"
    prevent_reschedule_on_lost = true

    task "app" {
      driver = "docker"
      config {
        image = "a:1"
      }
    }
  }
}
