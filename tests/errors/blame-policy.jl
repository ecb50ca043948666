# jobc build --policy support/policy.jl
job.shop.group.web = {
  count = 9 # jobc: ignore
  task.app = { driver = "docker", config.image = "shop:1" }
}
