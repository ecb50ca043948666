let App = { image: String, copies: Nat ?= 1, tags: List(String) }
let group = fn(app: App) => {
  count ?= app.copies
  task.app = { driver = "docker", config.image = app.image }
}
let joined = fn(app: App) => app.tags.join(",")
let base = {
  job.a.group.in_braces = group({ image = "a:1", copies: 2 })
  job.a.group.in_a_path = group({ image = "a:1" })
  job.b.group.web = group({ image = "a:1" }) & { meta.tags = joined({ image = "a:1" }) }
}

base with { job.a.group.in_a_path.count: 3, job.b.web.count = 2 }
