variables:
  nomad/jobs/shop: { user: shop }
services: {}
keys: { shop/limit: many }
