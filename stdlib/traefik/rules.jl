# The names of what can be wrong with tags. All are warnings, since Nomad runs the job all the same.

## A Traefik tag has a key that neither Traefik 2 nor 3 knows, or gives a value to a key that takes only
## other keys. For most such keys, Traefik drops all of the service's tags.
##   both in a group: network.port.http = {}
##   both: service.shop.port = "http"
##   wrong: service.shop.tags = ["traefik.http.routers.shop.entrypoint=web"]
##   right: service.shop.tags = ["traefik.http.routers.shop.entrypoints=web"]
unknown_key = rule("unknown-traefik-key", "warn")

## Traefik passes over a tag with nothing in its log: the tag has a slip in its prefix or its first key,
## has no `=`, or sets what only a file can.
##   both in a group: network.port.http = {}
##   both: service.shop.port = "http"
##   wrong: service.shop.tags = ["traefik.enabled=true"]
##   right: service.shop.tags = ["traefik.enable=true"]
ignored_tag = rule("ignored-traefik-tag", "warn")

## A tag is for Traefik 1, and later versions pass over it with nothing in their log. Turn this rule
## off if you run Traefik 1.
##   both in a group: network.port.http = {}
##   both: service.shop.port = "http"
##   wrong: service.shop.tags = ["traefik.frontend.rule=Host:example.com"]
##   right: service.shop.tags = ["traefik.http.routers.shop.rule=Host(`example.com`)"]
outdated_tag = rule("outdated-traefik-tag", "warn")

## A Traefik tag has a value that its key does not take. For a bad number, Bool or duration, Traefik
## drops all of the service's tags. It reads `enable=yes` and `tls=acme` as off.
##   both in a group: network.port.http = {}
##   both: service.shop.port = "http"
##   wrong: service.shop.tags = ["traefik.http.routers.shop.priority=high"]
##   right: service.shop.tags = ["traefik.http.routers.shop.priority=10"]
invalid_value = rule("invalid-traefik-value", "warn")

## A router's rule suits neither Traefik 2 nor 3, or names a host that no request can have. The router
## gets no traffic.
##   both in a group: network.port.http = {}
##   both: service.shop.port = "http"
##   wrong: service.shop.tags = ["traefik.http.routers.shop.rule=Host('example.com')"]
##   right: service.shop.tags = ["traefik.http.routers.shop.rule=Host(`example.com`)"]
invalid_rule = rule("invalid-traefik-rule", "warn")

## A service's Traefik tags disagree: one key has two values, a middleware has two types, a block is off
## but has settings, or a router does not say which of several services it is for.
##   both in a group: network.port.http = {}
##   both: service.shop.port = "http"
##   both: service.shop.tags = [
##   wrong:   "traefik.http.routers.shop.middlewares=login"
##   wrong:   "traefik.http.routers.shop.middlewares=zip"
##   right:   "traefik.http.routers.shop.middlewares=login,zip"
##   both: ]
conflict = rule("conflicting-traefik-tags", "warn")

## A service with Traefik tags has no port, and the tags give none. Traefik drops all of its tags.
##   both in a group: network.port.http = {}
##   both: service.shop.tags = ["traefik.enable=true"]
##   right: service.shop.port = "http"
missing_port = rule("missing-traefik-port", "warn")
