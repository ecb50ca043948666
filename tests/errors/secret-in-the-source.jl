let password: Secret = "hunter2"
wait: Duration = password
token: Secret & =~ '^.{20,}$' = "hunter3"
