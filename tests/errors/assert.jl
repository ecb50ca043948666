let Pool = {
  min: Nat ?= 1
  max: Nat
  assert min <= max else "`min` must not be above `max`" at min
}
pool: Pool = {
  min = 5
  max = 3
}
