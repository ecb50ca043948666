# Services, in groups and in tasks. Each job has one mistake.

job.*.group.main.task.app.driver = "custom"
job.*.group.main.network.port.http = {}

job.name.group.main.service.shop_front = {}
job.long-name.group.main.service.shop.name =
  "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
job.default_name.group.main.service.shop.name = null
job.filled_in.group.main.task.app.service.shop.name = "${JOB}-${TASK}-${NOMAD_ALLOC_INDEX}"
job.provider.group.main.service.shop.provider = "etcd"
job.address.group.main.service.shop = { address = "example.com", address_mode = "host" }
job.identity.group.main.service.shop.identity.ttl = "1h"
job.providers.group.main = {
  service.shop.provider = "nomad"
  task.app.service.cart = {}
}

job.group-repeat.group.main = {
  service.shop.port = "http"
  service.again = { name = "shop", port = "http" }
}
job.group-port.group.main.service.shop.port = "htpp"
job.group-mode.group.main.service.shop.address_mode = "driver"

job.task-repeat.group.main.task.app = {
  service.shop = {}
  service.again.name = "shop"
}
job.task-port.group.main.task.app.service.shop.port = "metrics"
job.task-number.group.main.task.app.service.shop.port = 8080
job.task-mode.group.main.task.app.service.shop.address_mode = "alloc"
job.task-other.group.main.task.app.service.shop.task = "other"
job.task-second-network.group.main = {
  networks = [{ port.admin = {} }]
  task.app.service.shop.port = "admin"
}
