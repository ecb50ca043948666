node: { node.datacenter: dc1, NOMAD_PORT_http: 8080 }
variables:
  nomad/jobs/shop: { user: shop, password: 'p"w' }
services:
  db: [{ address: 10.0.0.5, port: 5432 }]
keys: { shop/limit: 12 }
secrets:
  kv/data/shop: { data: { token: abc } }
