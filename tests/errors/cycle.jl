memory = limit / 2
limit = reserve + 64
reserve = memory
