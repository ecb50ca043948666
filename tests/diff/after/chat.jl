job.chat.group.chat.task.chat = { driver = "exec", config.command = "chat" }
