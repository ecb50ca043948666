let lib = import "@platform/lib.jl"

var.domain: String
var.storefront_tag: String

job.storefront.group.web = lib.web("storefront", {
  image = "shop/storefront:\(var.storefront_tag)"
  host = var.domain
  uses.CART_ADDR = "cart"
})
