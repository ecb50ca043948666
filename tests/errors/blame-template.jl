# jobc build --error-format short
let web = fn(name) => {
  restart.mode = "dealy"
  task.app = { driver = "docker", config.image = name, resources.memroy = 64 }
}
for i in range(80) { job.shop.group."web-\(i)" = web("shop:\(i)") }
