let port = 80
let port = 81
http = port
