job.dns.group.dns.task.dns = { driver = "exec", config.command = "dns" }
