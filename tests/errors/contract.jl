let Restart = { mode: "delay" | "fail" }
restart: Restart = { mode = "dealy" }
