let connect = fn(password: Secret & =~ '^.{12,}$', port: Nat) => 1
let unused = connect("hunter2", "http")
a = 1
