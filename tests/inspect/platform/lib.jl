## What a team says about its service.
App = {
  ## The image to run.
  image: String & !~ ':latest$'
  memory: Int & >= 32 ?= 256
  memory_max: Int & >= memory ?= memory * 2
  probe: { path: String ?= "/health" }?
  if memory > 4096 {
    ## Why it needs so much.
    reason: String
  }
}

## A port that needs no privileges.
Port = Int & >= 1024

## The group that runs a service.
##
## It has one task, `app`.
##     web({ image = "shop:1" })
web = fn(app: App, copies: Nat ?= 2): stanza.group => {
  count ?= copies
  meta = { tier = "web", old = "yes" }
  task.app = {
    driver = "docker"
    config = { image = app.image, args = ["serve"] }
    resources.memory = app.memory
    template."local/app.conf".data = "x"
  }
}
