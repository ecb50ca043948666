App = { image: String, count: Nat ?= 2, assert count < 5 else { rule = "few", message = "is too many" } at count }
web = fn(app: App) => { count = app.count, env = { IMAGE = app.image, PORT = 80 } }
