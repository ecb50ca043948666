let connect = fn(password: Secret & =~ '^.{12,}$', port: Nat) => 1
let _unused = connect("hunter2", "http")
a = 1
