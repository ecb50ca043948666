var.script: String

let once = {
  type = "batch"
  group.main = {
    restart = { attempts = 0, mode = "fail" }
    reschedule.attempts = 0
    task.work = {
      driver = "raw_exec"
      config = { command = "/bin/sh", args = ["-c", var.script] }
      resources = { cpu = 10, memory = 16 }
    }
  }
}

job.migrate = once
job.serve = once
