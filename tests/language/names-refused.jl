let replicas = 2
dead = if true then 1 else replicsa
let unused = fn() => nowhere
subtraction = replicas-1
only_merged = { read = port } & { port = 1 }
alone = { lonely = lonely }
