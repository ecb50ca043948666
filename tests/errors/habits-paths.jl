# jobc check --error-format short
var.n = 2
let tag = "1"
let meta = {}
job.shop.group.web = {
  count = var.n-1
  task.app = {
    driver = "docker"
    config.image = "a:1"
    network.port.http.to = 80
    template."local/a.sh".data = "tag=1\necho ${tag}"
    resources.cpu = "500m"
    env = { TAG = "${tag}", RACK = "${meta.rack}", RAW = '${tag}', LIB = import "support/web" }
  }
}
