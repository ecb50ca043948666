job.db = {
  group.main = {
    service.orders-db = { provider = "nomad", tags = ["primary"] }
    service.cache-a.provider = "nomad"
    service.shard.name = "shard-${NOMAD_ALLOC_INDEX}"
    service.shard.provider = "nomad"
    task.app = { driver = "docker", config.image = "app:1" }
  }
}
