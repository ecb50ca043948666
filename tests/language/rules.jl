let Pool = {
  size: Nat ?= 1
  limits: { max: Nat ?= 5 }
  assert size <= limits.max else "\(size) is over the limit" at size
  assert limits.max < 100 else "the limit is too high" at limits.max
  assert size != 4 else "four is unlucky"
  if size == 0 { warn "an empty pool does nothing" at size }
}
pools: Map(Pool)
pools.large.size = 6
pools.loose.limits.max = 100
pools.unlucky = {
  size = 4
}
pools.empty.size = 0
pools.no_follow_on.size = "many"
assert len(pools) < 3 else "too many pools"
