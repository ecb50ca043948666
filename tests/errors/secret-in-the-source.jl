let password: Secret = "hunter2"
port: Int = password
token: Secret & =~ '^.{20,}$' = "hunter3"
