# jobc check --error-format short
job.shop.group.web = {
  count = = 1
  restart.mode = "dealy"
  task.app = { driver = "docker", config = { image = "a:1", args = ["a" "b"] } }
}
