var.password: Secret

job.db.group.db.task.db = {
  driver = "exec"
  config = { command = "db", args = ["--password", var.password, "--fast"] }
  env = { PASSWORD = var.password, URL = "db://admin:\(var.password)@new" }
  template."local/db.conf".data = "user admin\npassword \(var.password)\nport 2\n"
}
