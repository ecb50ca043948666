# Only the second `kill_timeout` has a fix, since `n` feeds `count` too.
let n = 10
job.shop.group.web = {
  count = n
  task.shared = { driver = "exec", config.command = "x", kill_timeout = n }
  task.own = { driver = "exec", config.command = "x", kill_timeout = 10 }
}
