job.mail.group.mail.task.mail = { driver = "exec", config.command = "mail" }
