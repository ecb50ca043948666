let port = 80
address = "localhost:" + port
