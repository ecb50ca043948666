let Task = { memory: Int & >= 10 }
let app = fn(megabytes): Task => { memory = megabytes }
let web = fn(size) => { task = app(size) }
good = web(256)
bad = web(2)
