let Server = { replicas: Nat ?= 1 }
server: Server = { replicsa = 3 }
