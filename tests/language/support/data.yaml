base: &base
  country: no
  version: "1.10"
copy:
  <<: *base
  port: 80
