# jobc check --error-format short
let tag = "1.0"

job.shop.datacenters = "dc1"
job.shop.group.web.task.app = {
  driver = "docker"
  config.image = "shop:1.0"
  env = { VERSION = "${local.tag}", FOR_TERRAFORM = "${local.other}" }
  resources.memory = "1.5 GiB"
}
