# A record may hold a changed copy of itself, if the copies end or are read only so far.
let endless = {} with { next = self, size = 1 }
let countdown = { n ?= 2, next = if n > 0 then self with { n = n - 1 } else null }

[endless.next.next.size, countdown]
