domain: staging.example.com
# renovate: image=shop/cart
cart_tag: "2.5.0"
# renovate: image=shop/storefront
storefront_tag: "2.5.0"
