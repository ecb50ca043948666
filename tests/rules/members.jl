# Which groups and tasks a job has, and how many. Each job has one mistake, but for those named
# `fine-…`.

let app = { driver = "custom" }
let main = fn(settings) => { group.main = settings & { task.app = app } }

job.no-groups = {}
job.no-tasks.group.main.count = 1
job.group-twice.group = { a.task.app = app, b = { name = "a", task.app = app } }
job.group-unnamed = main({ name = null })
job.group-null = main({ name = "a\u0000" })
job.task-twice = main({ task.other = app & { name = "app" } })
job.task-unnamed = main({ task.app.name = null })
job.leaders = main({ task.app.leader = true, task.other = app & { leader = true } })
job.no-main = main({ task.app.lifecycle.hook = "prestart" })
job.total = main({ count = 50_001 })
job.fine-total = main({ count = 50_001 })  # jobc: ignore
job.sum = main({ count = 30_000 }) & { group.other = { count = 30_000, task.app = app } }

job.bounds = main({ scaling = { min = 3, max = 2 } })
job.above = main({ count = 3, scaling.max = 2 })
job.below = main({ count = 1, scaling = { min = 2, max = 3 } })
job.system = main({ scaling = { min = 2, max = 3 } }) & { type = "system" }
job.regions = main({}) & { multiregion.region = { east = {}, west.name = "east" } }

job.disconnect = main({ disconnect = { lost_after = "1h", stop_on_client_after = "1h" } })
job.retired-lost = main({ max_client_disconnect = "1h" })
job.retired-stop = main({ stop_after_client_disconnect = "1h" })
job.retired-replace = main({ prevent_reschedule_on_lost = true })
