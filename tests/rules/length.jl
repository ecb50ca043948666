# Texts that are one byte too long.

let text = fn(length) => std.join([for _ in range(length) => "a"], "")

job.shop = {
  ui.description = text(1001)
  group.main = {
    task.app.driver = "custom"
    service.shop = {
      port = 8080
      check.up = { type = "tcp", interval = "10s", timeout = "2s", notes = text(256) }
    }
  }
}
