tag = latest
name = upper("a")
host = "${attr.unique.hostname}"
port = true ? 80 : none
