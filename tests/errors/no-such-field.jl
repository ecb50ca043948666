let server = { host = "a", port = 80 }
port = server.prot
