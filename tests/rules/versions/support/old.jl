job.shop = {
  type = "sysbatch"
  reschedule.attempts = 0
  constraints = [{ attribute = "${nodes.class}", value = "a" }]
  group.web = {
    max_client_disconnect = "1h"
    prevent_reschedule_on_lost = true
    task.app = { driver = "docker", config.image = "a:1", vault.policies = ["shop"] }
    task.other = { driver = "docker", config.image = "a:1", vault = {} }
  }
}
