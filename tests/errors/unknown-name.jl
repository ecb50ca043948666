let replicas = 3
count = replicsa
