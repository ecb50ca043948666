# A shop and its database, for Docker Compose.
#
#     jobc eval shop.jl --format yaml > compose.yaml

let compose = import "compose.jl"

compose.file({
  name = "shop"
  service.web = {
    image = "shop/web:2.4.0"
    env.DB_HOST = "db"
    port.http = { to = 80, host = 8080 }
    after = ["db"]
  }
  service.db = { image = "postgres:17", check.command = ["pg_isready"], extra.shm_size = "128m" }
})
