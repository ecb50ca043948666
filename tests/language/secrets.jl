# jobc eval --var token=hunter2
var.token: Secret
header = "Bearer \(var.token)"
same = var.token == "hunter2"
