# jobc eval --error-format short
server = { "port": 80 }
zones = [
  - "a"
]
driver = docker
timeout = 30s
version = 1.2.3
mode = 0644
