let Size = { cpu: Nat ?= 100, memory: Nat ?= 128, tier ?= "small" }
let Typo = { memroy: Nat ?= 512 }
let task = fn(size: Size) => { driver = "docker", config.image = "a:1", resources = size }
let typo: Typo = {}
job.a.group.g.task = {
  fits = task({ memory = 512 })
  written = task({ tier = "large" })
  misspelt = { driver = "docker", config.image = "a:1", resources = typo }
}
