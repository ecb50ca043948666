let size = fn(env: "staging" | "production") => if env == "prod" then 3 else 1
a = size("staging")
