let lib = import "@platform/lib.jl"

var.cart_tag: String

let app = {
  image = "shop/cart:\(var.cart_tag)"
  port = 9000
  # Another team runs `billing`, so `[cluster]` lists it.
  uses = { DB_ADDR = "postgres", BILLING_ADDR = "billing" }
}

job.cart.group.web = lib.web("cart", app) & lib.logging
