var.login: Secret ?= "hunter-new"

job.postgres.group.postgres.task.db = {
  driver = "exec"
  config = { command = "auth-db:1.2.4", args = ["-v"] }
  env = { PGPASS = "a", pw = "b", URL = "db://new", LOGIN = var.login, COPY = "c", MODE = "live" }
  template."local/db.conf".data = "{{ with secret \"new\" }}\n{{ .Data.all }}\nport 2\n{{ end }}\n"
}
