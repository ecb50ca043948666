domain: example.com
# renovate: image=shop/cart
cart_tag: "2.4.0"
# renovate: image=shop/storefront
storefront_tag: "2.4.0"
postgres_memory: 2048
